# Saves and recordings.
