process: change-review
scenarios:
  - name: A change that weakens a control reaches the CFO
    starter: sofia
    input: {name: purchase, digest: example, weakens: 1}
    steps:
      - expect: {waiting: [fang]}
      - finish: approve
      - expect: {status: approved, asked: {finance: [fang], cfo: [grace]}}
