from collections import defaultdict

import pandas as pd


def expected(inputs, params):
    posts = {p.post_id: p for p in inputs["post"].itertuples()}
    log = inputs["cmt_review_log"].merge(inputs["cmt_action"])
    live_from = max(r.released_at for r in inputs["ops_release"].itertuples() if "bot-b" in r.note)
    log = log[(log.reviewer != "bot-b") | (log.acted_at >= live_from)]
    log, undone = log.sort_values(["acted_at", "log_id"]), set()
    for record in log[::-1].itertuples():
        if record.log_id not in undone and pd.notna(record.undoes_log_id):
            undone.add(record.undoes_log_id)
    log = log[~log.log_id.isin(undone) & log.effect.notna()]
    effect = dict(zip(log.comment_id, log.effect, strict=True))
    changes = inputs["user_state_log"].sort_values("changed_at").itertuples()
    state = {s.author.removeprefix("mp:"): s.state for s in changes}
    comments = inputs["cmt_comment"].sort_values(["created_at", "comment_id"])
    comments["author"] = comments.author.str.removeprefix("mp:")
    known, replies, tops = set(comments.comment_id), defaultdict(list), defaultdict(list)
    for c in comments.itertuples():
        post = posts[c.post_id]
        while pd.notna(post.merged_into):
            post = posts[post.merged_into]
        (replies[c.parent_id] if c.parent_id in known else tops[post.post_id]).append(c)
    shown, stats = [], []

    def render(c, post, floor):
        """Show a thread, and give the author of each visible comment in it."""
        if effect.get(c.comment_id) == "整楼移除":
            return []
        below = [author for reply in replies[c.comment_id] for author in render(reply, post, floor)]
        deleted = pd.notna(c.deleted_at) and c.deleted_at.year > 1970
        visible = not deleted and effect.get(c.comment_id) != "本条隐藏" and state.get(c.author) != "封禁"
        if visible or below:
            shown.append((c.comment_id, post, "NORMAL" if visible else "PLACEHOLDER", floor, len(below)))
        return below + [c.author] * visible

    for p in posts.values():
        if pd.isna(p.merged_into) and p.state != "下架":
            authors, floor = [], 1
            for c in tops[p.post_id]:
                found = render(c, p.post_id, floor)
                authors += found
                floor += bool(found)
            stats.append((p.post_id, len(authors), len(set(authors))))
    return {
        "cmt_display": pd.DataFrame(shown, columns=["comment_id", "post_id", "display", "floor_no", "reply_cnt"]),
        "post_comment_stat": pd.DataFrame(stats, columns=["post_id", "comment_cnt", "author_cnt"]),
    }
