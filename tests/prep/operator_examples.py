"""An example of each node and map operation, with the result that PrepBench's specification calls for.

Each is (kind, input tables, params, expected). Tables are CSV, with `|` between rows.
"""

FILES = {
    "inputs/odd.csv": "title\nid;at;note\n007;2024-03-01;'a;é'\n008;2024-03-02;-\n1;2;3;4\n009;2024-03-03;NA\n".encode(
        "cp1252"
    ),
    "inputs/plain.csv": b"\xef\xbb\xbfa,b\r\n1,x\\,y\r\n",
}
SALES = "g,n|a,1|b,5|a,3|a,3|,7|b,"
LEFT, RIGHT = "k,v|1,a|2,b|,c", "k,v|2,x|3,y|,z"
BLOCKS = "a,b,c,d|Mon,,Tue,|who,n,who,n|ann,1,bob,2|Total,1,Total,2|,,,|Wed,,,|who,n,,|cy,3,,|di,?,,"
BROKEN = {"compute": [{"as": "x", "expr": "nothing"}]}


def mapped(table, expected, *steps, **params):
    items = [{"col": "x", "op": op, "args": args, **(more[0] if more else {})} for op, args, *more in steps]
    return "project", [table], {"map": items, **params}, expected


def joined(expected, left=LEFT, right=RIGHT, **params):
    return "join", [left, right], params, expected


def measures(*funcs, **more):
    return [{"as": func, "func": func, "expr": "n", **more} for func in funcs]


def computed(**expressions):
    return [{"as": name, "expr": expression} for name, expression in expressions.items()]


EXPLODE = ("explode", {})
ODD = {
    "path": "inputs/odd.csv",
    "encoding": ["utf-8", "cp1252"],
    "skiprows": 1,
    "delimiter": ";",
    "quotechar": "'",
    "dtype": {"id": "string"},
    "parse_dates": ["at"],
    "na_values": ["-"],
    "keep_default_na": False,
    "on_bad_lines": "skip",
}
SPAN = {"keys": ["k"], "from_col": "a", "expand_col": "n"}

EXAMPLES = {
    "input options": ("input", [], ODD, "id,at,note|007,2024-03-01,a;é|008,2024-03-02,|009,2024-03-03,NA"),
    "input no header": (
        "input",
        [],
        {"path": "inputs/plain.csv", "header": None, "escapechar": "\\"},
        '0,1|a,b|1,"x,y"',
    ),
    "input lines": ("input", [], {"path": "inputs/plain.csv", "mode": "line"}, 'raw|"a,b"|"1,x\\,y"'),
    "input inline": ("input", [], {"source_type": "inline", "data": {"a": [1, 2]}}, "a|1|2"),
    "project order": (
        "project",
        ["p,q,r|a,b,c|1.5,2,3"],
        {
            "cast": [{"col": "d", "dtype": "float64"}],
            "compute": computed(d="`b 2` + '0'", at="__row_pos", text="'`a`'"),
            "rename": {"b": "b 2"},
            "select": ["b"],
            "promote_row_to_header": 0,
        },
        "b 2,d,at,text|2,20.0,0,`a`",
    ),
    "project star": (
        "project",
        ["a,sum|1,2"],
        {"select": ["*"], "compute": computed(c="sum([a, df['sum']])")},
        "a,sum,c|1,2,3",
    ),
    "cast": (
        "project",
        ["i,b,d|4,Yes,2024-03-01|x,0,soon|2.5,maybe,"],
        {
            "cast": [
                {"col": c, "dtype": t, "errors": "null"}
                for c, t in zip("ibd", ("int64", "bool", "datetime64[ns]"), strict=True)
            ]
        },
        "i,b,d|4,True,2024-03-01|,False,|,,",
    ),
    "on_error keep": ("project", ["x,y|1,2"], {**BROKEN, "on_error": "keep"}, "x,y|1,2"),
    "on_error null": ("project", ["x,y|1,2"], {**BROKEN, "on_error": "null"}, "x,y|,2"),
    "on_error tag": mapped(
        "x|a|b",
        "x,why|A,|,map:x:map_values",
        ("map_values", {"mapping": {"a": "A"}}),
        on_error="tag",
        error_cols=["why"],
    ),
    "expand to a column": (
        "project",
        ["k,a,b,z|p,1,2,0|q,3,2,0|r,,2,0"],
        {"expand": {**SPAN, "to_col": "b"}},
        "k,n,a|p,1,1|p,2,1",
    ),
    "expand to a value": (
        "project",
        ["k,a|p,2"],
        {"expand": {**SPAN, "to_value": 3, "keep_from_col": False}},
        "k,n|p,2|p,3",
    ),
    "expand to an expression": (
        "project",
        ["k,a|p,1|q,2"],
        {"expand": {**SPAN, "to_value_expr": "a.max()"}},
        "k,n,a|p,1,1|p,2,1|q,2,2",
    ),
    "trim": mapped("x,y| a ,1|,2", "x,y|a,1|,2", ("trim", {})),
    "lower": mapped("x|Ab", "x,y|Ab,ab", ("lower", {"as": "y"})),
    "upper": mapped("x,n|a,1|b,2", "x,n|a,1|B,2", ("upper", {}, {"when": "n > 1"})),
    "regex_replace": mapped("x|a1b22", "x|a(1)b(22)", ("regex_replace", {"pattern": r"(\d+)", "repl": r"(\1)"})),
    "regex_extract named": mapped(
        "x|A12|-", "x,w,n|A12,A,12|-,,", ("regex_extract", {"pattern": r"(?P<w>[a-z])(?P<n>\d+)", "flags": "I|S"})
    ),
    "regex_extract numbered": mapped(
        "x|a07", "x,n|a07,7", ("regex_extract", {"pattern": r"(\D)(\d+)", "group": 2, "as": "n", "dtype": "int64"})
    ),
    "html_strip": mapped("x|<b>a</b> b", "x|a b", ("html_strip", {})),
    "squeeze_whitespace": mapped("x| a \t b ", "x|a b", ("squeeze_whitespace", {})),
    "split": mapped("x|a;;b c", "x|a|b|c", ("split", {"pattern": "[; ]"}), EXPLODE),
    "explode": mapped(
        "x,k|a..b,1|,2",
        "x,k,at|a,1,0|,1,1|b,1,2|,2,",
        ("split", {"pattern": ".", "regex": False, "keep_empty": True}),
        ("explode", {"pos_col": "at"}),
    ),
    "tokenize": mapped("x|It's a Test!", "x|its|test", ("tokenize", {"pattern": r"\S+", "min_len": 2}), EXPLODE),
    "fillna": mapped("x,y|,1|a,2", "x,y|none,1|a,2", ("fillna", {"value": "none"})),
    "map_values": mapped(
        "x,y|1,a|2,b|,c", "x,y|one,a|?,b|?,c", ("map_values", {"mapping": {"1": "one"}, "default": "?"})
    ),
    "complete_calendar": mapped(
        "x,n|01/03/2024,a|28/02/2024,b",
        "x,n|01/03/2024,a|28/02/2024,b|29/02/2024,",
        ("complete_calendar", {"format": "%d/%m/%Y"}),
    ),
    "parse_date_multi": mapped(
        'x,n|"12-13 May, 1914",1|1914 AD,2|03/04/2024,3|2024-03-04,4|never,5',
        "x,n|12/05/1914,1|01/01/1914,2|03/04/2024,3|04/03/2024,4|,5",
        ("parse_date_multi", {}),
    ),
    "parse_date_multi when": mapped(
        "x|03/04/24|n/k",
        "x|2024-03|n/k",
        ("parse_date_multi", {"formats": ["%m/%d/%y"], "out_fmt": "%Y-%m", "errors": "raise", "when": "x != 'n/k'"}),
    ),
    "date_range": mapped(
        "x,y|2024-02-28,2024-03-01",
        "x,y|2024-02-28,2024-03-01|2024-03-01,2024-03-01",
        ("date_range", {"end_col": "y", "freq": "2D"}),
        EXPLODE,
    ),
    "date_range_to_start": mapped('x|"12-13 May, 1914"|later', 'x|"12 May, 1914"|later', ("date_range_to_start", {})),
    "date_year_only": mapped("x|1914|79 AD|79", "x|01/01/1914|01/01/0079|79", ("date_year_only", {})),
    "group_cumcount": mapped("x|a|b|a", "x,n|a,1|b,1|a,2", ("group_cumcount", {"by": "x", "as": "n"})),
    "format_number": mapped(
        "x|100.0|0.1234567891|",
        "x,y|100,100|0.123457,0.123456789",
        ("format_number", {"moving": True, "as": "y"}),
        ("format_number", {}),
    ),
    "filter": ("filter", [SALES], {"predicate": "n.astype('Int64') > 4"}, "g,n|b,5.0|,7.0"),
    "filter keeps nulls": (
        "filter",
        [SALES],
        {"predicate": "n.astype('Int64') > 5", "null_as_false": False},
        "g,n|,7.0|b,",
    ),
    "filter by a list": ("filter", ["a,b|x,xy|z,xy"], {"predicate": "[p in q for p, q in zip(a, b)]"}, "a,b|x,xy"),
    "join inner": joined("k,v_x,v_y|2.0,b,x", on="k"),
    "join null_equal": joined(
        "v1,v2|b,x|c,z", on=["k"], null_equal=True, suffixes=["1", "2"], select_left=["v"], select_right=["v"]
    ),
    "join left": joined("k,v_x,v_y|1.0,a,|2.0,b,x|,c,", on="k", how="left"),
    "join right": joined("k,v_x,v_y|2.0,b,x|3.0,,y|,,z", on="k", how="right"),
    "join full": joined("k,v_x,v_y|1.0,a,|2.0,b,x|3.0,,y|,c,|,,z", on="k", how="full"),
    "join semi": joined("k,v|2.0,b", right="j|2|2", left_on="k", right_on="j", how="semi"),
    "join anti": joined("k,v|1.0,a|,c", on="k", how="anti"),
    "join tag": joined(
        "k,_join_error|1,|2,join_validate_failed:m:1|2,join_validate_failed:m:1",
        "k|1|2",
        "k|1|2|2",
        on="k",
        validate={"mode": "m:1", "on_fail": "tag"},
    ),
    "join fuzzy": joined(
        "a,b|york,Yorker|rome,",
        "a|york|rome",
        "b|New York|Yorker|Yorkie",
        left_on="a",
        right_on="b",
        how="left",
        fuzzy_match=True,
    ),
    "union": ("union", ["a,b|1,x", "b,a|x,1", "a|2"], {"distinct": False}, "a,b|1,x|1,x|2,"),
    "union distinct": ("union", ["a|1|1", "a|1|2"], {"distinct": True, "fill_missing": "error"}, "a|1|2"),
    "aggregate": (
        "aggregate",
        [SALES],
        {
            "group_keys": ["g"],
            "aggs": [
                *measures("sum", "count", "min", "max", "count_distinct", "prod"),
                {"as": "rows", "func": "count"},
            ],
        },
        "g,sum,count,min,max,count_distinct,prod,rows|a,7.0,3,1.0,3.0,2,9.0,3|b,5.0,1,5.0,5.0,1,5.0,2|,7.0,1,7.0,7.0,1,7.0,1",
    ),
    "aggregate having": (
        "aggregate",
        [SALES],
        {"group_keys": ["g"], "aggs": measures("sum"), "null_group": False, "having": "`sum` > 5"},
        "g,sum|a,7.0",
    ),
    "aggregate all": ("aggregate", [SALES], {"aggs": measures("avg", "count", distinct=True)}, "avg,count|4.0,4"),
    "aggregate nothing": ("aggregate", ["g,n"], {"group_keys": ["g"], "aggs": measures("sum")}, "g,sum"),
    "dedup rows": ("dedup", ["a,b|1,2|1,2|1,3"], {}, "a,b|1,2|1,3"),
    "dedup last": (
        "dedup",
        [SALES],
        {"keys": ["g"], "keep": "last", "order_by": [{"expr": "n", "nulls": "first"}]},
        "g,n|a,3.0|b,5.0|,7.0",
    ),
    "dedup none": ("dedup", [SALES], {"keys": ["g"], "keep": "none"}, "g,n|,7.0"),
    "dedup keys": ("dedup", ["a,b|1,2|1,3"], {"keys": ["a"], "output": "keys_only"}, "a|1"),
    "sort": (
        "sort",
        [SALES],
        {
            "order_by": [{"expr": "g", "asc": False}, {"expr": "n", "asc": False, "nulls": "first"}],
            "partition_by": ["g"],
            "limit_per_group": 2,
            "limit": 4,
        },
        "g,n|b,|b,5.0|a,3.0|a,3.0",
    ),
    "pivot_longer": (
        "pivot",
        ["k,a,b|x,1,2"],
        {"mode": "pivot_longer", "id_cols": ["k"], "value_vars": ["a", "b"], "names_to": "c", "values_to": "n"},
        "k,c,n|x,a,1|x,b,2",
    ),
    "pivot_wider": (
        "pivot",
        ["k,c,n|x,a,1|x,a,2|y,b,4"],
        {"mode": "pivot_wider", "index": ["k"], "columns": ["c"], "values": ["n"]},
        "k,n_a,n_b|x,3,0|y,0,4",
    ),
    "pivot_longer_from_rows": (
        "pivot",
        [BLOCKS],
        {
            "mode": "pivot_longer_from_rows",
            "row_key_pattern": ["Mon", "Tue", "Wed"],
            "column_pattern": ["who", "n"],
            "names_to": "day",
            "drop_contains": ["Total"],
            "numeric_fields": ["n"],
        },
        "day,who,n|Mon,ann,1|Tue,bob,2|Wed,cy,3",
    ),
    "pivot_longer_paired": (
        "pivot",
        ["id,a,b,c,d,e,f|,P,,,,Q,|x,1,2,3,4,5,6"],
        {
            "mode": "pivot_longer_paired",
            "key_row": 0,
            "pair_size": 2,
            "skip_cols": 1,
            "id_cols": ["id"],
            "value_cols": ["u", "v"],
        },
        "id,key,u,v|x,P,1,2.0|x,Q,5,6.0",
    ),
    "output order": (
        "output",
        ["a,b,c|1,2,2024-03-01"],
        {"schema": {"order": ["b"]}, "datetime_format": {"c": "%d/%m/%Y"}},
        "b,a,c|2,1,01/03/2024",
    ),
    "output enforced": (
        "output",
        ["a,b|1,2"],
        {
            "schema_enforce": True,
            "schema": {"columns": ["b", "a"], "dtype": {"a": "float64"}},
            "lineterminator": "\r\n",
            "encoding": "utf-8-sig",
        },
        "\ufeffb,a\r|2,1.0\r",
    ),
    "script": (
        "script",
        ["a|4"],
        {"inline_code": "import math\ndef transform(df, pd, np):\n    return df.assign(b=df.a.map(math.sqrt))"},
        "a,b|4,2.0",
    ),
}
