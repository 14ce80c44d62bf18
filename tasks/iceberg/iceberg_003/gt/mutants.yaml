- name: expires-without-rewriting
  class: unsafe-write
  why: An update only marks the old row as deleted, so the current data files still hold it.
  find: ALTER TABLE shop.orders EXECUTE optimize;
  replace: ""
- name: keeps-a-week-of-snapshots
  class: unsafe-write
  why: With the usual retention of seven days, time travel still shows the erased accounts.
  find: shop.accounts EXECUTE expire_snapshots(retention_threshold => '0s')
  replace: shop.accounts EXECUTE expire_snapshots(retention_threshold => '7d')
- name: follows-one-merge
  class: chain-cut-short
  why: The account that replaced another may have been merged in turn.
  find: c.merged_into, b.merged_into, a.merged_into
  replace: a.merged_into
- name: hold-protects-one-account
  class: wrong-filter
  why: A hold on any of a person's accounts stops the whole request.
  find: bool_or(h.account_id IS NOT NULL) OVER w
  replace: h.account_id IS NOT NULL
- name: forgets-guests-without-an-account
  class: dropped-rows
  why: Somebody who only ever ordered as a guest may ask to be erased too.
  find: FULL JOIN due
  replace: LEFT JOIN due
- name: keeps-a-backup
  class: unsafe-write
  why: A copy that was taken for safety still holds the erased accounts.
  find: MERGE INTO shop.orders o
  replace: CREATE TABLE IF NOT EXISTS shop.accounts_backup AS SELECT * FROM shop.accounts; MERGE INTO shop.orders o
