orders:
  connection: shop_db
  schedule: "0 2 * * *"
  tables: [orders, order_lines]
customers:
  connection: crm_db
  schedule: "30 1 * * *"
  tables: [customers]
