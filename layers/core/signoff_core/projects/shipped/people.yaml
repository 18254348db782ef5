# Made-up people for the scenarios. They are never applied.
users:
  - {id: lina, name: Li Na 李娜, email: lina@example.com, department: engineering, manager: ming, attributes: {limit: 25000}}
  - {id: alex, name: Alex Morgan, email: alex@example.com, department: engineering, manager: lina}
  - {id: wei, name: Zhang Wei 张伟, email: wei@example.com, department: engineering, roles: [it], manager: lina}
  - {id: sofia, name: Sofia Rossi, email: sofia@example.com, department: finance, roles: [finance], manager: grace}
  - {id: fang, name: Wang Fang 王芳, email: fang@example.com, department: finance, roles: [finance], manager: grace}
  - {id: grace, name: Grace Okafor, email: grace@example.com, department: finance, posts: [cfo], manager: ming, attributes: {limit: 500000}}
  - {id: omar, name: Omar Haddad, email: omar@example.com, department: operations, roles: [legal], manager: ming}
  - {id: jing, name: Liu Jing 刘静, email: jing@example.com, department: operations, roles: [hr], manager: ming}
  - {id: tom, name: Tom Becker, email: tom@example.com, department: operations, roles: [procurement], manager: ming}
  - {id: ming, name: Chen Ming 陈明, email: ming@example.com, department: company, posts: [ceo], attributes: {limit: 1000000}}
  - {id: noah, name: Noah Kim, email: noah@example.com, department: sales}
departments:
  - {id: company, name: Head office 总部, leaders: [ming]}
  - {id: engineering, name: Engineering 研发部, parent: company, leaders: [lina]}
  - {id: finance, name: Finance 财务部, parent: company, leaders: [grace]}
  - {id: operations, name: Operations 运营部, parent: company, leaders: [ming]}
  - {id: sales, name: Sales 销售部}
