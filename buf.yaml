version: v2
modules:
  - path: protocol
  - path: server/storage
lint:
  use: [STANDARD]
  except:
    # JSON clients see enum values by name, so they are short.
    - ENUM_VALUE_PREFIX
    # Each file lives with the code that uses it.
    - PACKAGE_DIRECTORY_MATCH
