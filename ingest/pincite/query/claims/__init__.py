"""The quotes and numbers of an answer, and the chunks in which they are looked for."""
