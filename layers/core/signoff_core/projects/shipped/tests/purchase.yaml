process: purchase
scenarios:
  - name: A small purchase stays within the manager's limit
    starter: alex
    input: {item: Monitors, lines: [{qty: 2, price: 400}], supplier: Harbour, quote: Q-1}
    steps:
      - approve: lina
      - expect: {waiting: [fang, sofia, tom]}
      - approve: sofia
      - approve: tom
      - expect: {waiting: [], status: approved, data: {amount: 800}}
  - name: A large purchase reaches the CFO
    starter: alex
    input: {item: Servers, lines: [{qty: 2, price: 25000}], supplier: Harbour, quote: Q-2, new_supplier: true}
    steps:
      - approve: lina
      - approve: ming
      - approve: sofia
      - approve: omar
      - approve: {by: tom, data: {risk: Medium}}
      - expect: {waiting: [grace], data: {supplier_risk: Medium}}
      - reject: grace
      - expect: {status: rejected}
  - name: Splitting a purchase does not keep it under a signing limit
    earlier:
      - {starter: alex, input: {item: Licences, lines: [{qty: 1, price: 20000}], supplier: Harbour, quote: Q-3}}
    starter: alex
    input: {item: Licences, category: Software, cost_centre: Sales, lines: [{qty: 1, price: 20000}], supplier: Harbour, quote: Q-4}
    steps:
      - approve: lina
      - expect: {waiting: [ming]}
      - finish: approve
      - expect: {status: approved}
