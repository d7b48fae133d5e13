"""Opening a user's files, folders and zips, and turning their bytes into text."""
