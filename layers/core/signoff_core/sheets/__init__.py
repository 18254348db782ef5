"""Reading tables as people save them: CSV, workbooks and JSON."""
