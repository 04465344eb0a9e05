"""Pages and pictures whose words are only pixels. `judge`, `languages` and `facts` import no OCR library."""
