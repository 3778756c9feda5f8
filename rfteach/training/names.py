"""What a column's name says about it. Values alone cannot tell a customer's number from an age."""

import re

_IDS = {"id", "uid", "uuid", "guid", "identifier"}
_NUMBERINGS = {"number", "num", "no", "nr", "key", "code", "ref", "reference", "index", "idx"}
_PEOPLE = {
    "customer", "cust", "client", "patient", "user", "subject", "participant", "person",
    "member", "employee", "student", "respondent",
}  # fmt: skip
_RECORDS = {
    "account", "acct", "application", "booking", "card", "case", "claim", "contract", "device",
    "household", "invoice", "loan", "order", "phone", "policy", "record", "reference", "row",
    "sample", "serial", "session", "ticket", "transaction",
}  # fmt: skip
_QUANTITIES = {
    "age", "year", "month", "week", "day", "hour", "minute", "time", "amount", "depth",
    "distance", "dose", "height", "length", "price", "score", "size", "speed", "temperature",
    "weight", "width",
}  # fmt: skip
_WORDS_IN_ID = re.compile(
    "^(aid|bid|kid|lid|mid|arid)$|(paid|said|laid|raid|caid|acid|valid|solid|humid|lipid|rapid"
    "|grid|hybrid|covid|fluid|liquid|roid|void|noid|ploid|amid|maxbid|minbid)$"
)
_NUMBERED = re.compile(f"({'|'.join(_PEOPLE | _RECORDS)})({'|'.join(_NUMBERINGS)})$")
_EVENT = re.compile("(created|updated|opened|closed|joined|born)( at| on)?$")


def words(name: str) -> list[str]:
    """`CustomerID`, `customer_id` and `Customer id` are all `customer` and `id`."""
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def says_identifier(name: str) -> bool:
    """Like `id`, `customerid`, `order_number`, `patient` or `index`; not `paid` or `heat_index`."""
    parts, joined = words(name), "".join(words(name))
    ends_in_id = parts[-1].endswith("id") and not _WORDS_IN_ID.search(parts[-1])
    alone = joined in _PEOPLE | {"index", "idx", "key", "ref", "reference", "unnamed0"}
    return bool(_IDS & {parts[0], parts[-1]} or ends_in_id or alone or _NUMBERED.search(joined))


def says_quantity(name: str) -> bool:
    """Like `age`, `model_year` or `dose_mg`, which a table may well list in steps of one."""
    return any(word.removesuffix("s") in _QUANTITIES for word in words(name))


def says_date(name: str) -> bool:
    """Like `date`, `OrderDate`, `timestamp` or `created_at`; not `sales_to_date`."""
    text = " ".join(words(name))
    if re.search(r"\b(to|at|on|by|per) date\b", text):
        return False
    return bool({"date", "datetime", "timestamp", "dob"} & set(text.split()) or _EVENT.match(text))


def says_birth(name: str) -> bool:
    """Like `dob` or `birth_date`: a fact about the case, not the time of the record."""
    return any("birth" in word or word in ("dob", "born") for word in words(name))
