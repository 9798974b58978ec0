"""What shops call their columns, in English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and Nordic."""

import re
import unicodedata

from fashcast_db.names import snake_case
from fashcast_db.sources.statuses import CANCELLED, STATUS_HEADER

_NAMES = {
    "date": """day, order day, sales day, trading day, business day, created at, ordered at, sold at, sold on, placed,
        placed at, placed on, purchased, purchased at, bought, timestamp, datetime, order time, transaction time,
        shipped at, shipped on, week ending, week end, week start, week starting, week commencing, week beginning, tag,
        belegtag, verkaufstag, zeitstempel, jour, día, giorno, dag, dzień""",
    "sku": """sku, article, item, product, variant, ean, ean13, gtin, upc, barcode, plu, asin, stock code, seller sku,
        seller code, product sku, variant sku, product variant sku, item sku, lineitem sku, variant barcode, artikel,
        art, artnr, produkt, produit, réf article, réf produit, référence article, référence produit, code barre,
        code barres, artículo, producto, código de barras, articolo, prodotto, artigo, produto, towar, indeks, vare""",
    "store": """store, shop, branch, outlet, location, pos location, site, point of sale, filiale, laden, geschäft,
        standort, verkaufsstelle, magasin, boutique, point de vente, succursale, tienda, sucursal, punto de venta,
        negozio, punto vendita, loja, filial, winkel, filiaal, vestiging, sklep, butik, butikk""",
    "units": """units, qty, quantity, pieces, pcs, units sold, sold units, sales units, unit sales, qty sold, sold qty,
        quantity sold, sold quantity, sales qty, sales quantity, order qty, order quantity, qty ordered,
        quantity ordered, ordered quantity, units ordered, quantity purchased, qty shipped, quantity shipped,
        item quantity, item qty, lineitem quantity, net quantity, items sold, net items sold, menge, stück, stückzahl,
        stk, anzahl, absatz, absatzmenge, verkaufsmenge, verkaufte menge, bestellmenge, quantité, qté, qté vendue,
        quantité vendue, unités, cantidad, cant, cantidad vendida, unidades, unidades vendidas, uds, quantità, qtà,
        quantità venduta, pezzi, quantidade, qtd, qtde, aantal, stuks, hoeveelheid, ilość, sztuki, antal, antall""",
    "price": """price, unit price, price per unit, price each, item price, selling price, sale price, sales price,
        net price, gross price, product price, lineitem price, preis, einzelpreis, stückpreis, verkaufspreis, vk,
        vk preis, e preis, prix, prix unitaire, prix de vente, pu, precio, precio unitario, precio de venta, prezzo,
        prezzo unitario, prezzo di vendita, preço, preço unitário, valor unitário, prijs, stukprijs, eenheidsprijs,
        verkoopprijs, prijs per stuk, cena, cena jednostkowa, pris, styckpris, enhetspris""",
    "total": """total, line total, subtotal, total price, line price, extended price, amount, line amount, net amount,
        value, charged, sales, net sales, gross sales, total sales, revenue, turnover, betrag, umsatz, summe, gesamt,
        gesamtpreis, gesamtbetrag, montant, prix total, chiffre d'affaires, ca, importe, precio total, importo, totale,
        valor, valor total, bedrag, totaal, omzet, wartość, belopp""",
    "size": "size, größe, taille, talla, taglia, tamanho, maat, rozmiar, storlek",
    "order": """order, name, ref, receipt, invoice, transaction, ticket, purchase, bestellung, bestell, auftrags, bon,
        beleg, commande, pedido, ordine, scontrino, bestelling""",
}
# These count only in a file that has none of the above: Month beside Date is no second candidate.
_LAST_RESORTS = {
    "date": """week, month, period, time, created, paid at, fulfilled at, woche, monat, semaine, mois, semana, mes,
        settimana, mese, maand""",
    "sku": """code, style, model, line, product name, product title, item name, lineitem name, description, modell,
        artikelname, artikelbezeichnung, bezeichnung, référence, modèle, désignation, referencia, modelo, código,
        codice, modello, omschrijving""",
    "store": """store name, shop name, branch name, outlet name, location name, pos location name, filialname,
        nom du magasin, channel, sales channel""",
    "units": "sold, count, items, volume, demand, verkauft, vendu, vendus, vendido, venduto, verkocht",
}
# Beside a code, a column with just one of these words holds the product's name.
_MAY_BE_TITLES = ("item", "product", "variant", "produkt", "produit", "producto", "prodotto", "produto")
_CODE = "id|no|nr|num|number|nummer|numero|code|codigo|codice|cod|kod|n"
_BASIS = r"eur|euro|gbp|usd|chf|pln|sek|dkk|nok|brutto|netto|ttc|ht|(in|ex)c?l?_(vat|tax|mwst|btw)"
_DATE_WORD = re.compile(r"(^|_)(date|fecha|data|dato)(_|$)|datum|(order|sales?|ship|invoice|transaction)date")
_OTHER_DATE = re.compile(r"birth|geburt|naiss|nacim|releas|launch|updat|modif|export|print|due|expir|return|refund")


def _words(header: str) -> str:
    letters = unicodedata.normalize("NFKD", header.replace("ß", "ss").replace("º", "o"))
    return snake_case("".join(letter for letter in letters if not unicodedata.combining(letter)))


def _key(header: str) -> str:
    """Without case, accents, spacing, joining words, a currency or a remark in brackets. Stueck is Stück."""
    words = _words(re.sub(r"\(.*?\)|\[.*?\]", "", header))
    words = re.sub(rf"_({_BASIS}|in|de|del|du|di|do|da|d)(?=_|$)", "", words)
    return re.sub(r"(?<=[aou])e", "", words.replace("_", ""))


def _listed(names: str) -> list[str]:
    return [" ".join(name.split()) for name in names.split(",")]


_FIRST = {_key(name): kind for kind, names in _NAMES.items() for name in _listed(names)}
_SECOND = {_key(name): kind for kind, names in _LAST_RESORTS.items() for name in _listed(names)}
USUAL_HEADERS = ["date", "datum", *_listed(",".join([*_NAMES.values(), *_LAST_RESORTS.values()]))]


def meaning(header: str) -> tuple[str | None, bool]:
    """The kind of column that this header names, and whether it does so only as a last resort."""
    key, words = _key(header), _words(header)
    if CANCELLED.search(words):
        return "cancellation", False
    if key in _FIRST or key in _SECOND:
        if _FIRST.get(key) == "price" and re.search("total|gesamt", words):  # as in Price (total)
            return "total", False
        return _FIRST.get(key) or _SECOND[key], key not in _FIRST or key in _MAY_BE_TITLES
    for uncoded in (re.sub(f"({_CODE})$", "", key), re.sub(f"^({_CODE})", "", key)):  # Store no., Code article
        if (kind := _FIRST.get(uncoded) or _SECOND.get(uncoded)) in ("sku", "store", "order") and uncoded != "line":
            return kind, uncoded not in _FIRST
    if _DATE_WORD.search(words) and not _OTHER_DATE.search(words):
        return "date", False
    return "status" if STATUS_HEADER.search(words) else None, False
