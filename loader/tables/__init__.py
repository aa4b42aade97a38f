"""Reading text files, workbooks and parquet files as tables of text and numbers."""
