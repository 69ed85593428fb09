"""What is stored about a picture: hashes, views and its real rectangle."""
