DELETE FROM mart.daily_sales WHERE day = '{{ ds }}';

INSERT INTO mart.daily_sales (day, country, revenue)
SELECT o.day, c.country, sum(l.amount)
FROM staging.orders o
JOIN staging.order_lines l ON l.order_id = o.id
JOIN staging.customers c ON c.id = o.customer_id
WHERE o.day = '{{ ds }}'
GROUP BY 1, 2;
