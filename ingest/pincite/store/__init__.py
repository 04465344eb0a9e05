"""What is kept: the catalog, retained files, run manifests and the Chroma index."""
