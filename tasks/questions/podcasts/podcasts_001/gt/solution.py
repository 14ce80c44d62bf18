from collections import Counter

from claw import answer, query

sql = "SELECT *, replace(lower(title), ' ', '-') AS slug FROM episodes JOIN shows USING (show_id)"
episodes = {(row["slug"], row["number"]): row for row in query("catalog", sql)}
sql = r"""
    SELECT regexp_extract(path, '^/\w+/([a-z-]+)(/ep|-)(\d+)', 1) AS slug,
        regexp_extract(path, '(\d+)\.mp3', 1)::INT AS number,
        listener, requested_at::DATE AS day, sum(bytes_sent) AS sent
    FROM requests WHERE user_agent NOT ILIKE '%bot%' GROUP BY ALL"""
visits = [episodes[row["slug"], row["number"]] | row for row in query("cdn", sql)]
downloads = [visit for visit in visits if visit["sent"] >= visit["kbps"] * 7500]
answer(Counter(download["title"] for download in downloads))
