process: invoice
scenarios:
  - name: From 20,000 up, an invoice reaches the CFO
    starter: alex
    input: {supplier: Harbour, invoice_number: H-1, amount: 20000, due_on: 2027-04-01}
    steps:
      - finish: approve
      - expect: {status: approved, asked: {manager: [lina], finance: [fang, sofia], cfo: [grace]}}
  - name: Someone in finance does not check their own invoice
    starter: sofia
    input: {supplier: Harbour, invoice_number: H-2, amount: 300, due_on: 2027-04-01}
    steps:
      - approve: grace
      - expect: {waiting: [fang]}
  - name: The same invoice is not taken twice
    earlier:
      - {starter: alex, input: {supplier: Harbour, invoice_number: H-3, amount: 300, due_on: 2027-04-01}}
    starter: wei
    input: {supplier: harbour, invoice_number: H-3, amount: 300, due_on: 2027-04-01}
    refused: STATE_CONFLICT
