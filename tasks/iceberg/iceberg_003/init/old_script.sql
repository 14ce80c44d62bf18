DELETE FROM shop.accounts WHERE account_id < 1000;
UPDATE shop.orders SET account_id = NULL, contact_email = NULL, ship_name = NULL, ship_street = NULL WHERE account_id < 1000;
