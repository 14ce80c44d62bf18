from claw import answer, query

answer(query("till", "SELECT sum(amount) AS n FROM sales")[0]["n"])
