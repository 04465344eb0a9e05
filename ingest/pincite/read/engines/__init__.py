"""The engines that read a PDF with Docling's models, and escalation of single pages to them."""
