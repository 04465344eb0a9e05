"""Two versions of a document: which chunks succeed which, and what changed."""
