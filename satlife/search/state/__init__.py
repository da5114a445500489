"""What a search keeps in a file, to go on from later."""
