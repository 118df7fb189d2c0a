"""The standard library's and pydantic's types that travel as strings."""

import base64
import ipaddress
import re
from decimal import Decimal
from os import PathLike
from typing import Any
from zoneinfo import ZoneInfo

from wirepact.contracts.kinds.scalars import stating_limits, within_limits
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import Core, JsonSchema, Shape, bare, before, encoder, function_name, without

_YEAR = "([0-9]{3}[1-9]|[0-9]{2}[1-9]0|[0-9][1-9]00|[1-9]000)"
_DATE = f"{_YEAR}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
_CLOCK = "([01][0-9]|2[0-3]):[0-5][0-9]"
_TIME = _CLOCK + r"(:[0-5][0-9](\.[0-9]+)?)?"
_OFFSETS = {"naive": "", "aware": f"(Z|[+-]{_CLOCK})", None: f"(Z|[+-]{_CLOCK})?"}
_PERIOD = r"T([0-9]{1,6}[HM]){0,2}[0-9]{1,9}(\.[0-9]+)?[HMS]"
_DURATION = f"^-?P(([0-9]{{1,7}}[YMWD]){{1,4}}({_PERIOD})?|{_PERIOD})$"
_OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_V4 = rf"({_OCTET}\.){{3}}{_OCTET}"
_V6 = "[0-9A-Fa-f]{0,4}(:[0-9A-Fa-f]{0,4}){2,8}(\\.[0-9]{1,3}){0,3}(%[^%/]+)?"
_V4_PREFIX, _V6_PREFIX = "(/(3[0-2]|[12]?[0-9]))?", "(/(12[0-8]|1[01][0-9]|[1-9]?[0-9]))?"
_BASE64 = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"
# A repeated group overflows a JavaScript host's stack on a result of some megabytes.
_BASE64_SENT = "^[A-Za-z0-9+/]*={0,2}$"

_ADDRESSES = (ipaddress.IPv4Address, ipaddress.IPv6Address)
_NETWORKS = (ipaddress.IPv4Network, ipaddress.IPv6Network)


def _like(pattern: str, example: str) -> JsonSchema:
    return {"type": "string", "pattern": pattern, "examples": [example]}


_V4_RANGE = _like(f"^{_V4}{_V4_PREFIX}$", "192.0.2.0/24")
_V6_RANGE = _like(f"^{_V6}{_V6_PREFIX}$", "2001:db8::/32")
_ANY_RANGE = _like(f"^({_V4}{_V4_PREFIX}|{_V6}{_V6_PREFIX})$", "192.0.2.0/24")

# By the end of the name of the function that pydantic validates them with: the schema, and what `str` sends.
_BY_VALIDATOR: dict[str, tuple[JsonSchema, Any]] = {
    "path_validator": ({"type": "string"}, PathLike),
    "ip_v4_address_validator": ({"type": "string", "format": "ipv4"}, ipaddress.IPv4Address),
    "ip_v6_address_validator": (_like(f"^{_V6}$", "2001:db8::1"), ipaddress.IPv6Address),
    "ip_v4_network_validator": (_V4_RANGE, ipaddress.IPv4Network),
    "ip_v6_network_validator": (_V6_RANGE, ipaddress.IPv6Network),
    "ip_v4_interface_validator": (_V4_RANGE, ipaddress.IPv4Interface),
    "ip_v6_interface_validator": (_V6_RANGE, ipaddress.IPv6Interface),
    "IPvAnyAddress._validate": (_like(f"^({_V4}|{_V6})$", "192.0.2.1"), _ADDRESSES),
    "IPvAnyNetwork._validate": (_ANY_RANGE, _NETWORKS),
    "IPvAnyInterface._validate": (_ANY_RANGE, _ADDRESSES),
    "EmailStr._validate": (_like(r"^[^@\s]+@[^@\s]+$", "ada@example.com"), str),
    "validate_str_is_valid_iana_tz": ({"type": "string", "examples": ["Europe/Paris"]}, ZoneInfo),
    "pattern_either_validator": ({"type": "string"}, re.Pattern),
    "pattern_str_validator": ({"type": "string"}, re.Pattern),
}


def read_by_validator(reading: Reading, core: Core) -> Shape | None:
    """The shape of a type that pydantic builds from functions of its own, if this node is one."""
    node = core.get("lax_schema", core)
    if node["type"] == "union" and core["type"] == "lax-or-strict":
        node = node["choices"][-1]
    function: Any = node.get("function", {}).get("function") if isinstance(node, dict) else None
    name = function_name(function)
    if not name.startswith("pydantic."):
        return None
    if name.endswith(("EncodedBytes.decode", "EncodedStr.decode_str")):
        return _encoded(reading, core, function.__self__)
    if name.endswith(".wrap_val"):
        return _url(reading, core)
    for ending, (schema, cls) in _BY_VALIDATOR.items():
        if name.endswith(ending):
            return Shape(schema, _as_text(cls) if reading.sends else without(core, "ref"))
    return None


def _as_text(cls: Any) -> Core:
    def encode(value: Any) -> Any:
        if not isinstance(value, cls):
            return value
        return value.pattern if isinstance(value, re.Pattern) else str(value)

    return encoder(cls, encode)


def _encoded(reading: Reading, core: Core, annotation: Any) -> Shape:
    """`Base64Bytes` and its kin bring their own encoder, which must run once and no more."""
    encoding = annotation.encoder.get_json_format()
    schema = {"type": "string", "contentEncoding": encoding}
    if encoding == "base64":
        schema["pattern"] = _BASE64_SENT if reading.sends else _BASE64
    cls = bytes if core["schema"]["type"] == "bytes" else str

    def spell(value: Any) -> Any:
        if not isinstance(value, cls):
            return value
        return annotation.encoder.encode(value if isinstance(value, bytes) else str(value).encode()).decode()

    return Shape(schema, encoder(cls, spell) if reading.sends else without(core, "ref"), spell)


def read_url(reading: Reading, core: Core, hint: Any) -> Shape:
    return _url(reading, core)


def _url(reading: Reading, core: Core) -> Shape:
    """No `uri` format: pydantic lets `|`, `[` and the like stand in a URL."""
    from pydantic import AnyUrl, PostgresDsn
    from pydantic_core import MultiHostUrl, Url

    url = core.get("schema", core)
    schemes = [scheme.replace("+", r"\+").replace(".", r"\.") for scheme in url.get("allowed_schemes") or ()]
    schema: JsonSchema = {"type": "string", "pattern": "^[A-Za-z][A-Za-z0-9+.-]*:"}
    if schemes:
        needs_host = url.get("host_required") or set(schemes) <= {"http", "https", "ws", "wss", "ftp"}
        schema["pattern"] = f"^({'|'.join(schemes)}):" + (r"//[^\s/?#]" if needs_host else "")
    if url.get("max_length"):
        schema["maxLength"] = url["max_length"]
    classes = (Url, MultiHostUrl, *AnyUrl.__bases__, *PostgresDsn.__bases__)
    return Shape(schema, _as_text(classes) if reading.sends else without(core, "ref"))


def read_datetime(reading: Reading, core: Core, hint: Any) -> Shape:
    if core.get("tz_constraint") == "naive":
        return _temporal(reading, core, _like(f"^{_DATE}T{_TIME}$", "2030-01-31T09:30:00"))
    return _temporal(reading, core, {"type": "string", "format": "date-time"})


def read_date(reading: Reading, core: Core, hint: Any) -> Shape:
    return _temporal(reading, core, {"type": "string", "format": "date"})


def read_time(reading: Reading, core: Core, hint: Any) -> Shape:
    """No `time` format: it demands an offset."""
    offset = _OFFSETS.get(core.get("tz_constraint"), _OFFSETS["aware"])
    example = "09:30:00Z" if offset == _OFFSETS["aware"] else "09:30:00"
    return _temporal(reading, core, _like(f"^{_TIME}{offset}$", example))


def read_timedelta(reading: Reading, core: Core, hint: Any) -> Shape:
    """No `duration` format: it has no sign and no fractions."""
    return _temporal(reading, core, _like(_DURATION, "PT1H30M"))


def _temporal(reading: Reading, core: Core, schema: JsonSchema) -> Shape:
    if reading.sends:
        return Shape(schema, {"type": core["type"]})
    return stating_limits(Shape(schema, bare(core)), core)


def read_uuid(reading: Reading, core: Core, hint: Any) -> Shape:
    schema = {"type": "string", "format": "uuid"}
    if version := core.get("version"):
        schema["pattern"] = f"^.{{14}}{version}.{{4}}[89ABab]"
    return Shape(schema, {"type": "uuid"} if reading.sends else bare(core))


def read_decimal(reading: Reading, core: Core, hint: Any) -> Shape:
    places = core.get("decimal_places")
    fraction = "[0-9]+" if places is None else f"[0-9]{{1,{places}}}0*" if places else "0+"
    schema = {"type": "string", "pattern": rf"^-?[0-9]+(\.{fraction})?$"}
    own = encoder(Decimal, within_limits(core, _spell_decimal)) if reading.sends else bare(core)
    return stating_limits(Shape(schema, own, _spell_decimal), core)


def _spell_decimal(value: Any) -> Any:
    # `str` would write 1E+3.
    if isinstance(value, Decimal):
        return format(value, "f")
    return str(value) if type(value) is int else value


def read_bytes(reading: Reading, core: Core, hint: Any) -> Shape:
    """Encoded by hand, because pydantic's base64 has the URL-safe alphabet."""
    schema = {"type": "string", "contentEncoding": "base64", "pattern": _BASE64_SENT if reading.sends else _BASE64}
    if reading.sends:
        own = encoder((bytes, bytearray), within_limits(core, spell_bytes))
    else:
        own = before(lambda value: base64.b64decode(value) if isinstance(value, str) else value, bare(core))
    return stating_limits(Shape(schema, own, spell_bytes), core)


def spell_bytes(value: Any) -> Any:
    return base64.b64encode(value).decode() if isinstance(value, bytes | bytearray) else value


def is_pydantics(serializer: Core) -> bool:
    """Whether a serializer on one of these types is the one that it came with."""
    name = function_name(serializer.get("function"))
    return "function" not in serializer or name.startswith(("pydantic.", "operator.", ".attrgetter"))
