"""Reading text files, and writing files so that nothing is lost."""
