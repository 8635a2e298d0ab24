"""The units of the trade, on a small pint registry in which the inch is no length."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

import pint


class Dimension(StrEnum):
    LENGTH = "length"
    INCH = "inch"
    AREA = "area"
    VOLUME = "volume"
    MASS = "mass"
    POWER = "power"
    CV = "cv"
    HP = "hp"
    HORSE = "horse"  # "cavalo", which customers say for either
    VOLTAGE = "voltage"
    CURRENT = "current"
    FLOW = "flow"
    ANGLE = "angle"
    KELVIN = "kelvin"
    COOLING = "cooling"
    PRESSURE = "pressure"
    HEAD = "head"
    APPARENT_POWER = "apparent_power"
    BREAKING = "breaking"
    LIGHT = "light"
    FREQUENCY = "frequency"
    ROTATION = "rotation"
    CAPACITANCE = "capacitance"
    MASS_FLOW = "mass_flow"
    LINEAR_MASS = "linear_mass"
    AREAL_MASS = "areal_mass"
    MONEY = "money"
    PERCENT = "percent"
    STAGES = "stages"
    PHASES = "phases"
    POLES = "poles"
    STEPS = "steps"
    TEETH = "teeth"
    HOLES = "holes"
    WAYS = "ways"
    CONDUCTORS = "conductors"
    BREAKERS = "breakers"
    SOCKETS = "sockets"
    KEYS = "keys"
    LEAVES = "leaves"
    SETTINGS = "settings"
    STROKES = "strokes"
    DISPLACEMENT = "displacement"
    TURNS = "turns"
    THREADS = "threads"
    PIECES = "pieces"


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    symbol: str
    dimension: Dimension
    factor: Fraction  # to the dimension's base unit
    singular: str = ""
    ratio: tuple[int, int] = field(init=False, repr=False)  # the factor again, cheaper to read

    def __post_init__(self) -> None:
        object.__setattr__(self, "ratio", self.factor.as_integer_ratio())

    def written_after(self, figure: str) -> str:
        if self.symbol == "R$":
            return f"R$ {figure}"
        symbol = self.singular if self.singular and figure == "1" else self.symbol
        return figure + symbol if symbol in ('"', "°", "%") else f"{figure} {symbol}"


# Symbol (or plural|singular), definition, spellings. A spelling that ends in "!" counts only when
# it touches its number, because it is also a word or a stray letter. Each dimension's base is
# named after it.
_UNITS = (
    ("mm", "length", "mm milimetro milimetros mili milis"),
    ("cm", "10 * length", "cm cms centimetro centimetros"),
    ("m", "1000 * length", "m mt mts mtr mtrs metro metros"),
    ('"', "inch", "\" '' pol polegada polegadas poleg"),
    ("mm²", "length ** 2", "mm2"),
    ("cm²", "(10 * length) ** 2", "cm2"),
    ("m²", "(1000 * length) ** 2", "m2 mt2 mts2"),
    ("ml", "(10 * length) ** 3", "ml mls mililitro mililitros"),
    ("L", "(100 * length) ** 3", "l lt lts ltr ltrs litro litros"),
    ("m³", "(1000 * length) ** 3", "m3"),
    ("g", "mass", "g gr grs grama gramas"),
    ("kg", "1000 * mass", "kg kgs quilo quilos kilo kilos kl"),
    ("t", "1000000 * mass", "ton tonelada toneladas"),
    ("W", "power", "w watt watts wats wat whats! vats"),
    ("kW", "1000 * power", "kw"),
    ("cv", "cv", "cv cvs"),
    ("hp", "hp", "hp"),
    ("cavalos|cavalo", "horse", "cavalo cavalos"),
    ("V", "voltage", "v volt volts vts vca vac vcc vdc"),
    ("kV", "1000 * voltage", "kv"),
    ("A", "current", "a! amp amps amper amperes ampere ampers"),
    ("mA", "current / 1000", "ma!"),
    ("kA", "breaking", "ka"),
    ("VA", "apparent_power", "va!"),
    ("kVA", "1000 * apparent_power", "kva"),
    ("L/min", "60 * flow", "l/min lt/min lts/min litros/min lpm l/m"),
    ("L/h", "flow", "l/h lt/h lts/h litros/h litros/hora"),
    ("m³/h", "1000 * flow", "m3/h"),
    ("°", "angle", "° grau graus"),
    ("K", "kelvin", "k kelvin"),
    ("BTU", "cooling", "btu btus btu/h btus/h"),
    ("MPa", "pressure", "mpa"),
    ("bar", "pressure / 10", "bar"),
    ("mca", "head", "mca"),
    ("lm", "light", "lm lumens"),
    ("Hz", "frequency", "hz"),
    ("rpm", "rotation", "rpm"),
    ("µF", "capacitance", "uf"),
    ("kg/h", "mass_flow", "kg/h"),
    ("kg/m", "linear_mass", "kg/m"),
    ("kg/m²", "1000 * areal_mass", "kg/m2"),
    ("g/m²", "areal_mass", "g/m2"),
    ("R$", "money", "reais real"),
    ("%", "percent", "%"),
    ("estágios|estágio", "stages", "est estag estagio estagios"),
    ("fases|fase", "phases", "fase fases"),
    ("polos|polo", "poles", "p! polo polos"),
    ("degraus|degrau", "steps", "deg degr dgs degrau degraus"),
    ("dentes|dente", "teeth", "dts dente dentes"),
    ("furos|furo", "holes", "furo furos"),
    ("vias|via", "ways", "vias"),
    ("condutores|condutor", "conductors", "condutor condutores"),
    ("disjuntores|disjuntor", "breakers", "disj disjuntores"),
    ("tomadas|tomada", "sockets", "tom tomadas"),
    ("teclas|tecla", "keys", "tec tecla teclas"),
    ("folhas|folha", "leaves", "fl fls folhas"),
    ("temperaturas|temperatura", "settings", "temp temperaturas"),
    ("tempos|tempo", "strokes", "tempos"),
    ("cilindradas|cilindrada", "displacement", "cilindrada cilindradas"),
    ("FPP", "threads", "fpp"),
    ("de volta", "turns", "volta"),
    ("peças|peça", "pieces", "pc pcs pca pecas un und unid unids unidades"),
)
_PHRASES = {
    "m²": ("metros quadrados", "metro quadrado", "metros quadrado"),
    "m³": ("metros cubicos", "metro cubico"),
    "mm²": ("milimetros quadrados",),
    "L/min": ("litros por minuto",),
    "L/h": ("litros por hora",),
    "%": ("por cento",),
    "de volta": ("de volta",),
}
_DERIVED = {Dimension.AREA: "length ** 2", Dimension.VOLUME: "length ** 3"}


def _build_registry() -> "pint.UnitRegistry[float]":
    registry: pint.UnitRegistry[float] = pint.UnitRegistry(None, non_int_type=Fraction)
    for dimension in Dimension:
        if dimension not in _DERIVED:
            registry.define(f"{dimension} = [{dimension}]")
    return registry


REGISTRY = _build_registry()


def _derive_units() -> dict[str, Unit]:
    """Ask pint for each factor once, since a conversion costs more than a whole search."""
    dimensions = {
        REGISTRY.Quantity(_DERIVED.get(dimension, dimension.value)).dimensionality: dimension
        for dimension in Dimension
    }
    spelled = {}
    for names, definition, spellings in _UNITS:
        quantity: pint.Quantity[float] = REGISTRY.Quantity(definition)
        dimension = dimensions[quantity.dimensionality]
        symbol, _, singular = names.partition("|")
        unit = Unit(symbol, dimension, Fraction(quantity.magnitude), singular)
        for spelling in (*spellings.split(), *_PHRASES.get(symbol, ())):
            spelled[spelling] = unit
    return spelled


_SPELLED = _derive_units()
SPELLINGS = {spelling.rstrip("!"): unit for spelling, unit in _SPELLED.items()}
TOUCHING_ONLY = frozenset(spelling[:-1] for spelling in _SPELLED if spelling.endswith("!"))
_BY_SYMBOL = {unit.symbol: unit for unit in SPELLINGS.values()}


def unit_named(name: str) -> Unit:
    """Return the unit with this symbol or folded spelling."""
    return _BY_SYMBOL.get(name) or SPELLINGS[name]
