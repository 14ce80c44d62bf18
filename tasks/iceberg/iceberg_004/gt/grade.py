import re


def rule_both_tags_survive(result):
    tags = re.findall(r"[^, ]+", "".join(re.findall(r"^Tags: (.*)$", result.layout["dws.member_points"], re.M)))
    for tag in (f"before_{result.params['batch']}", f"after_{result.params['batch']}"):
        assert tag in tags, f"the tag {tag} is gone"
