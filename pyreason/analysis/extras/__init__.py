"""What one game adds to the sheet's JSON: a module named after its family, with `extra_fields(sheet)`."""
