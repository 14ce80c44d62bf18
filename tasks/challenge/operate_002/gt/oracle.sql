WITH dealers AS (FROM dealer_changes__ever QUALIFY row_number() OVER (PARTITION BY dealer_id ORDER BY lsn DESC) = 1),
orders AS (FROM order_changes__ever QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY lsn DESC) = 1),
members AS (
    SELECT store.dealer_id AS store,
           unnest([store.dealer_id, county.dealer_id, city.dealer_id, province.dealer_id, province.parent_id]) AS dealer_id
    FROM dealers store
    JOIN dealers county ON county.dealer_id = store.parent_id
    JOIN dealers city ON city.dealer_id = county.parent_id
    JOIN dealers province ON province.dealer_id = city.parent_id
    WHERE store.tier = 5),
teams AS (
    SELECT d.dealer_id, d.parent_id, count(DISTINCT store) AS stores, coalesce(sum(amount_fen), 0)::BIGINT AS team_fen
    FROM dealers d
    LEFT JOIN members m USING (dealer_id)
    LEFT JOIN (FROM orders WHERE status = '已支付' AND DATE '${run_date}' - paid_on BETWEEN 0 AND 59) o ON o.dealer_id = m.store
    GROUP BY ALL)
SELECT t.*, coalesce(max(b.team_fen), 0) AS top_branch_fen
FROM teams t LEFT JOIN teams b ON b.parent_id = t.dealer_id
GROUP BY ALL
