# A world's state as plain values, for saves.
