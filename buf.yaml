version: v2
modules:
  - path: protocol
lint:
  use: [STANDARD]
  except:
    # JSON clients see enum values by name, so they are short.
    - ENUM_VALUE_PREFIX
    # There is one file, and it lives with the code that uses it.
    - PACKAGE_DIRECTORY_MATCH
