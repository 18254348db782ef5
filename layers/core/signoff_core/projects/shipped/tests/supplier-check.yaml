process: supplier-check
scenarios:
  - name: Nobody starts it on its own
    starter: alex
    input: {supplier: Harbour}
    refused: PERMISSION_DENIED
