import pandas as pd


def generate(rng, params):
    stores = ["春熙路店", "解放碑店", "江汉路店"]
    books, entries = [], []
    for book in range(1, 25):
        start = 951 + 50 * (book // 3)
        books.append((book, stores[book % 3], start, start + 49, "使用中" if book % 7 == 0 else "已缴销"))
        hole = int(rng.integers(8, 35))
        missing = {hole, hole + 1, int(rng.integers(36, 45)), *[[], [0, 1], [49], [47, 48, 49]][book % 4]}
        numbers = [] if book == 10 else [start + n for n in range(50) if book == 4 or n not in missing]
        if book % 5 == 1:
            numbers += [start + 4, start + 400]
        for number in numbers:
            text = [str(number), f"{number:07}", f"No.{number:06}"][rng.integers(3)]
            entries.append((len(entries) + 1, book, text, "作废" if number % 19 == 0 else "正常"))
    return {
        "receipt_book": pd.DataFrame(books, columns=["book_id", "store", "start_no", "end_no", "state"]),
        "receipt_entry": pd.DataFrame(entries, columns=["entry_id", "book_id", "receipt_no", "state"]),
        "store_contact": pd.DataFrame([(s, "王店长") for s in stores], columns=["store", "manager"]),
    }
