- name: last-row-only
  class: null-handling
  why: A blank in the last row loses the bid of an earlier row.
  find: bid_fen IS NULL, row_no DESC
  replace: row_no DESC
- name: blank-resets-bid
  class: null-handling
  why: A blank bid resets an existing keyword to the default.
  find: f.bid_fen, k.bid_fen,
  replace: f.bid_fen,
- name: accents-merged
  class: wrong-key
  why: Rows are grouped without regard to accents.
  find: PARTITION BY group_id, keyword,
  replace: PARTITION BY group_id, keyword COLLATE utf8mb4_0900_ai_ci,
- name: replaced-creation-date
  class: unsafe-write
  why: The row is replaced whole, with its creation date.
  find: updated_on = batch_date
  replace: updated_on = batch_date, created_on = created
