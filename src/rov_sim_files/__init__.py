"""The files that users write: their schemas, and the reader that says where they are wrong."""
