"""The screens of a word's uses."""
