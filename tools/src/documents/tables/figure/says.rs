//! What Ember says of a table.

use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate, Weekday};
use ember_language::when::{Now, month_name, weekday_name};
use ember_language::wording::{capitalized, literal, quoted, series};
use ember_language::{Language, sentences};

use super::amounts::Flow;
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::period::Span;
use crate::documents::tables::query::{Comparison, Figure};
use crate::documents::tables::shape::{Column, Table};

sentences! {
    pub(super) is(subject, value) {
        en: "{subject} is {value}.", de: "{subject} ist {value}.", fr: "{subject} est {value}.",
        es: "{subject} es {value}.", it: "{subject} è {value}.", pt: "{subject} é {value}.",
    }
    total_of(name) {
        en: "The total of {name}", de: "Die Summe von {name}", fr: "Le total de {name}", es: "El total de {name}",
        it: "Il totale di {name}", pt: "O total de {name}",
    }
    average_of(name) {
        en: "The average of {name}", de: "Der Durchschnitt von {name}", fr: "La moyenne de {name}",
        es: "La media de {name}", it: "La media di {name}", pt: "A média de {name}",
    }
    median_of(name) {
        en: "The median of {name}", de: "Der Median von {name}", fr: "La médiane de {name}", es: "La mediana de {name}",
        it: "La mediana di {name}", pt: "A mediana de {name}",
    }
    highest_of(name) {
        en: "The highest value of {name}", de: "Der höchste Wert von {name}", fr: "La valeur la plus haute de {name}",
        es: "El valor más alto de {name}", it: "Il valore più alto di {name}", pt: "O valor mais alto de {name}",
    }
    lowest_of(name) {
        en: "The lowest value of {name}", de: "Der niedrigste Wert von {name}", fr: "La valeur la plus basse de {name}",
        es: "El valor más bajo de {name}", it: "Il valore più basso di {name}", pt: "O valor mais baixo de {name}",
    }
    first_of(name) {
        en: "The first value of {name}", de: "Der erste Wert von {name}", fr: "La première valeur de {name}",
        es: "El primer valor de {name}", it: "Il primo valore di {name}", pt: "O primeiro valor de {name}",
    }
    last_of(name) {
        en: "The latest value of {name}", de: "Der letzte Wert von {name}", fr: "La dernière valeur de {name}",
        es: "El último valor de {name}", it: "L'ultimo valore di {name}", pt: "O último valor de {name}",
    }
    share_of(name) {
        en: "The share of {name}", de: "Der Anteil an {name}", fr: "La part de {name}", es: "La proporción de {name}",
        it: "La quota di {name}", pt: "A proporção de {name}",
    }
    number_of_rows() {
        en: "The number of rows", de: "Die Zahl der Zeilen", fr: "Le nombre de lignes", es: "El número de filas",
        it: "Il numero di righe", pt: "O número de linhas",
    }
    pub(super) spent(amount) {
        en: "You spent {amount}.", de: "Du hast {amount} ausgegeben.", fr: "Vous avez dépensé {amount}.",
        es: "Has gastado {amount}.", it: "Hai speso {amount}.", pt: "Gastou {amount}.",
    }
    pub(super) received(amount) {
        en: "You received {amount}.", de: "Du hast {amount} erhalten.", fr: "Vous avez reçu {amount}.",
        es: "Has recibido {amount}.", it: "Hai ricevuto {amount}.", pt: "Recebeu {amount}.",
    }
    money_out() {
        en: "money out", de: "Ausgaben", fr: "dépenses", es: "gastos", it: "uscite", pt: "despesas",
    }
    money_in() {
        en: "money in", de: "Einnahmen", fr: "recettes", es: "ingresos", it: "entrate", pt: "receitas",
    }
    money_net() {
        en: "money in less money out", de: "Einnahmen minus Ausgaben", fr: "recettes moins dépenses",
        es: "ingresos menos gastos", it: "entrate meno uscite", pt: "receitas menos despesas",
    }
    pub(super) share(percent, name, part, whole) {
        en: "That is **{percent}%** of {name}: {part} of {whole}.",
        de: "Das sind **{percent} %** ({name}): {part} von {whole}.",
        fr: "Cela fait **{percent} %** ({name}) : {part} sur {whole}.",
        es: "Es el **{percent} %** ({name}): {part} de {whole}.",
        it: "È il **{percent}%** ({name}): {part} su {whole}.", pt: "São **{percent}%** ({name}): {part} de {whole}.",
    }
    pub(super) different(name, count) {
        en: "{name} has **{count}** different values.", de: "{name} hat **{count}** verschiedene Werte.",
        fr: "{name} a **{count}** valeurs différentes.", es: "{name} tiene **{count}** valores distintos.",
        it: "{name} ha **{count}** valori diversi.", pt: "{name} tem **{count}** valores diferentes.",
    }
    pub(super) by(subject, name) {
        en: "{subject}, by {name}:", de: "{subject}, nach {name}:", fr: "{subject}, par {name} :",
        es: "{subject}, por {name}:", it: "{subject}, per {name}:", pt: "{subject}, por {name}:",
    }
    pub(super) highest_group(names, value) {
        en: "The highest is {names}, with **{value}**.", de: "Am höchsten liegt {names}, mit **{value}**.",
        fr: "En tête : {names}, avec **{value}**.", es: "Lo más alto es {names}, con **{value}**.",
        it: "Il più alto è {names}, con **{value}**.", pt: "O mais alto é {names}, com **{value}**.",
    }
    pub(super) lowest_group(names, value) {
        en: "The lowest is {names}, with **{value}**.", de: "Am niedrigsten liegt {names}, mit **{value}**.",
        fr: "En dernier : {names}, avec **{value}**.", es: "Lo más bajo es {names}, con **{value}**.",
        it: "Il più basso è {names}, con **{value}**.", pt: "O mais baixo é {names}, com **{value}**.",
    }
    pub(super) in_all(sum) {
        en: "That is {sum} in all.", de: "Zusammen sind das {sum}.", fr: "Cela fait {sum} en tout.",
        es: "En total son {sum}.", it: "In tutto sono {sum}.", pt: "Ao todo são {sum}.",
    }
    pub(super) difference(value) {
        en: "The difference is {value}.", de: "Der Unterschied beträgt {value}.", fr: "La différence est de {value}.",
        es: "La diferencia es de {value}.", it: "La differenza è di {value}.", pt: "A diferença é de {value}.",
    }
    pub(super) average_of_groups(count, value) {
        en: "The average of these {count} is {value}.", de: "Der Durchschnitt dieser {count} ist {value}.",
        fr: "La moyenne de ces {count} est de {value}.", es: "La media de estos {count} es {value}.",
        it: "La media di questi {count} è {value}.", pt: "A média destes {count} é {value}.",
    }
    pub(super) own_total(label, total, extras) {
        en: "The table gives {label} as **{total}**, with {extras}.",
        de: "Die Tabelle nennt als {label} **{total}**, mit {extras}.",
        fr: "Le tableau indique **{total}** pour {label}, avec {extras}.",
        es: "La tabla da **{total}** como {label}, con {extras}.",
        it: "La tabella indica **{total}** come {label}, con {extras}.",
        pt: "A tabela indica **{total}** como {label}, com {extras}.",
    }
    pub(super) items_alone(sum) {
        en: "The items alone come to {sum}.", de: "Die Posten allein ergeben {sum}.",
        fr: "Les articles seuls font {sum}.", es: "Los artículos solos suman {sum}.", it: "Le sole voci fanno {sum}.",
        pt: "Só os itens somam {sum}.",
    }
    pub(super) total_differs(label, total) {
        en: "The table's own {label} differs: it says {total}.",
        de: "Die Zeile {label} der Tabelle weicht ab: Dort steht {total}.",
        fr: "La ligne {label} du tableau diffère : elle indique {total}.",
        es: "La fila {label} de la tabla difiere: dice {total}.",
        it: "La riga {label} della tabella è diversa: dice {total}.",
        pt: "A linha {label} da tabela difere: diz {total}.",
    }
    pub(super) less_negative(positive, negative) {
        en: "That is {positive}, less {negative} in negative amounts.",
        de: "Das sind {positive}, abzüglich {negative} an negativen Beträgen.",
        fr: "Soit {positive}, moins {negative} de montants négatifs.",
        es: "Son {positive}, menos {negative} en importes negativos.",
        it: "Sono {positive}, meno {negative} di importi negativi.",
        pt: "São {positive}, menos {negative} em valores negativos.",
    }
    pub(super) states(origin) {
        en: "{origin} says:", de: "In {origin} steht:", fr: "{origin} indique :", es: "{origin} dice:",
        it: "{origin} riporta:", pt: "{origin} diz:",
    }
    pub(super) kept_apart() {
        en: "The amounts are in different currencies or units, so I kept them apart.",
        de: "Die Beträge haben verschiedene Währungen oder Einheiten, darum nenne ich sie getrennt.",
        fr: "Les montants sont dans des devises ou unités différentes, je les ai donc séparés.",
        es: "Los importes están en monedas o unidades distintas, así que los doy por separado.",
        it: "Gli importi sono in valute o unità diverse, quindi li ho tenuti separati.",
        pt: "Os valores estão em moedas ou unidades diferentes, por isso separei-os.",
    }
    pub(super) compared_as_written(name) {
        en: "{name} mixes currencies or units, and I compared its numbers without converting them.",
        de: "{name} mischt Währungen oder Einheiten, und ich habe die Zahlen ohne Umrechnung verglichen.",
        fr: "{name} mélange devises ou unités, et j'ai comparé les nombres sans les convertir.",
        es: "{name} mezcla monedas o unidades, y he comparado los números sin convertirlos.",
        it: "{name} mescola valute o unità, e ho confrontato i numeri senza convertirli.",
        pt: "{name} mistura moedas ou unidades, e comparei os números sem os converter.",
    }
    pub(super) several_years() {
        en: "The table has such dates in several years, so here is each.",
        de: "Die Tabelle hat solche Daten in mehreren Jahren, darum nenne ich jedes.",
        fr: "Le tableau a de telles dates sur plusieurs années, les voici une à une.",
        es: "La tabla tiene esas fechas en varios años, así que doy cada uno.",
        it: "La tabella ha queste date in più anni, quindi li indico uno per uno.",
        pt: "A tabela tem essas datas em vários anos, por isso indico cada um.",
    }
    pub(super) running_balance(name) {
        en: "{name} is a running balance, which can't be added up.",
        de: "{name} ist ein laufender Saldo, der sich nicht addieren lässt.",
        fr: "{name} est un solde courant, qui ne s'additionne pas.",
        es: "{name} es un saldo acumulado, que no se puede sumar.",
        it: "{name} è un saldo progressivo, che non si può sommare.",
        pt: "{name} é um saldo corrente, que não se pode somar.",
    }
    pub(super) none_that_way(name) {
        en: "None of these rows is {name}.", de: "Keine dieser Zeilen zählt zu den {name}.",
        fr: "Aucune de ces lignes ne fait partie des {name}.", es: "Ninguna de estas filas es de {name}.",
        it: "Nessuna di queste righe rientra nelle {name}.", pt: "Nenhuma destas linhas é de {name}.",
    }
    pub(super) hidden(rows) {
        en: "That includes {rows} hidden or filtered out in the sheet.",
        de: "Mitgezählt, obwohl im Blatt ausgeblendet oder weggefiltert: {rows}.",
        fr: "Cela inclut ce que la feuille masque ou filtre : {rows}.",
        es: "Eso incluye lo que la hoja oculta o filtra: {rows}.",
        it: "È incluso ciò che il foglio nasconde o filtra: {rows}.",
        pt: "Isso inclui o que a folha oculta ou filtra: {rows}.",
    }
    pub(super) without_hidden(value) {
        en: "For the visible rows alone it is {value}.", de: "Nur mit den sichtbaren Zeilen sind es {value}.",
        fr: "Pour les seules lignes visibles, c'est {value}.", es: "Solo con las filas visibles es {value}.",
        it: "Con le sole righe visibili è {value}.", pt: "Só com as linhas visíveis é {value}.",
    }
    pub(super) counted(rows, origin) {
        en: "I went by {rows} of {origin}.", de: "Grundlage: {rows} aus {origin}.",
        fr: "J'ai compté {rows} de {origin}.", es: "He contado {rows} de {origin}.",
        it: "Ho contato {rows} di {origin}.", pt: "Contei {rows} de {origin}.",
    }
    pub(super) counted_where(rows, all, origin, conditions) {
        en: "I went by {rows} of the {all} in {origin}, where {conditions}.",
        de: "Grundlage: {rows} von {all} aus {origin}. Dabei gilt: {conditions}.",
        fr: "J'ai compté {rows} sur {all} dans {origin}, où {conditions}.",
        es: "He contado {rows} de {all} en {origin}, donde {conditions}.",
        it: "Ho contato {rows} su {all} in {origin}, dove {conditions}.",
        pt: "Contei {rows} de {all} em {origin}, onde {conditions}.",
    }
    pub(super) without_money_in(rows) {
        en: "I left out {rows} of money in.", de: "Ich habe {rows} mit Einnahmen ausgelassen.",
        fr: "J'ai écarté {rows} de recettes.", es: "He dejado fuera {rows} de ingresos.",
        it: "Ho escluso {rows} di entrate.", pt: "Deixei de fora {rows} de receitas.",
    }
    pub(super) without_money_out(rows) {
        en: "I left out {rows} of money out.", de: "Ich habe {rows} mit Ausgaben ausgelassen.",
        fr: "J'ai écarté {rows} de dépenses.", es: "He dejado fuera {rows} de gastos.",
        it: "Ho escluso {rows} di uscite.", pt: "Deixei de fora {rows} de despesas.",
    }
    pub(super) without_number(rows, name, example) {
        en: "I left out {rows} with no number for {name}, such as {example}.",
        de: "Ich habe {rows} ohne Zahl für {name} ausgelassen, etwa {example}.",
        fr: "J'ai écarté {rows} sans nombre pour {name}, comme {example}.",
        es: "He dejado fuera {rows} sin número en {name}, como {example}.",
        it: "Ho escluso {rows} senza numero per {name}, come {example}.",
        pt: "Deixei de fora {rows} sem número em {name}, como {example}.",
    }
    without_date(rows, example) {
        en: "I left out {rows} with no date that I can read, such as {example}.",
        de: "Ich habe {rows} ohne lesbares Datum ausgelassen, etwa {example}.",
        fr: "J'ai écarté {rows} sans date lisible, comme {example}.",
        es: "He dejado fuera {rows} sin fecha legible, como {example}.",
        it: "Ho escluso {rows} senza una data leggibile, come {example}.",
        pt: "Deixei de fora {rows} sem data legível, como {example}.",
    }
    pub(super) without_totals(rows, names) {
        en: "I didn't count {rows} of totals, balances or extras: {names}.",
        de: "Nicht mitgezählt habe ich {rows} mit Summen, Salden oder Zuschlägen: {names}.",
        fr: "Je n'ai pas compté {rows} de totaux, de soldes ou de frais : {names}.",
        es: "No he contado {rows} de totales, saldos o recargos: {names}.",
        it: "Non ho contato {rows} di totali, saldi o supplementi: {names}.",
        pt: "Não contei {rows} de totais, saldos ou acréscimos: {names}.",
    }
    pub(super) not_counted(values) {
        en: "I didn't count {values}.", de: "Nicht mitgezählt habe ich {values}.", fr: "Je n'ai pas compté {values}.",
        es: "No he contado {values}.", it: "Non ho contato {values}.", pt: "Não contei {values}.",
    }
    pub(super) carried_down(name) {
        en: "Where a row has no {name}, I took the one above it.",
        de: "Wo {name} in einer Zeile fehlt, gilt der Wert darüber.",
        fr: "Quand {name} manque dans une ligne, j'ai pris la valeur au-dessus.",
        es: "Donde falta {name} en una fila, he tomado el valor de arriba.",
        it: "Dove in una riga manca {name}, ho preso il valore sopra.",
        pt: "Onde falta {name} numa linha, usei o valor acima.",
    }
    pub(super) unused(words) {
        en: "I couldn't fit {words} to the table, so what follows doesn't take that into account.",
        de: "{words} konnte ich der Tabelle nicht zuordnen, darum ist das im Folgenden nicht berücksichtigt.",
        fr: "Je n'ai pas pu rattacher {words} au tableau, donc ce qui suit n'en tient pas compte.",
        es: "No he podido relacionar {words} con la tabla, así que lo que sigue no lo tiene en cuenta.",
        it: "Non ho potuto collegare {words} alla tabella, quindi ciò che segue non ne tiene conto.",
        pt: "Não consegui ligar {words} à tabela, por isso o que se segue não o tem em conta.",
    }
    pub(super) no_rows(origin, conditions) {
        en: "There are no rows in {origin} where {conditions}.",
        de: "In {origin} gibt es keine Zeile, für die gilt: {conditions}.",
        fr: "Il n'y a aucune ligne dans {origin} où {conditions}.", es: "No hay filas en {origin} donde {conditions}.",
        it: "Non ci sono righe in {origin} dove {conditions}.", pt: "Não há linhas em {origin} onde {conditions}.",
    }
    pub(super) no_figure(origin) {
        en: "I found no rows for that in {origin}.", de: "Dazu habe ich in {origin} keine Zeilen gefunden.",
        fr: "Je n'ai trouvé aucune ligne pour cela dans {origin}.", es: "No he encontrado filas para eso en {origin}.",
        it: "Non ho trovato righe per questo in {origin}.", pt: "Não encontrei linhas para isso em {origin}.",
    }
    pub(super) nowhere(value) {
        en: "Nothing in the table matches {value}.", de: "Nichts in der Tabelle passt zu {value}.",
        fr: "Rien dans le tableau ne correspond à {value}.", es: "Nada en la tabla coincide con {value}.",
        it: "Niente nella tabella corrisponde a {value}.", pt: "Nada na tabela corresponde a {value}.",
    }
    pub(super) column_has(name, values) {
        en: "{name} has {values}.", de: "{name} enthält {values}.", fr: "{name} contient {values}.",
        es: "{name} contiene {values}.", it: "{name} contiene {values}.", pt: "{name} contém {values}.",
    }
    pub(super) table_covers(first, last) {
        en: "The table runs from {first} to {last}.", de: "Die Tabelle reicht von {first} bis {last}.",
        fr: "Le tableau va de {first} à {last}.", es: "La tabla va de {first} a {last}.",
        it: "La tabella va da {first} a {last}.", pt: "A tabela vai de {first} a {last}.",
    }
    pub(super) no_numbers(name) {
        en: "There are no numbers for {name} in those rows.", de: "In diesen Zeilen stehen keine Zahlen für {name}.",
        fr: "Ces lignes n'ont aucun nombre pour {name}.", es: "Esas filas no tienen números para {name}.",
        it: "Quelle righe non hanno numeri per {name}.", pt: "Essas linhas não têm números para {name}.",
    }
    pub(super) cannot(origin) {
        en: "I can't work that out from {origin}.", de: "Das kann ich aus {origin} nicht berechnen.",
        fr: "Je ne peux pas calculer cela à partir de {origin}.", es: "No puedo calcularlo a partir de {origin}.",
        it: "Non posso calcolarlo da {origin}.", pt: "Não consigo calcular isso a partir de {origin}.",
    }
    pub(super) no_column(name) {
        en: "It has no column {name}.", de: "Es gibt dort keine Spalte {name}.", fr: "Il n'y a pas de colonne {name}.",
        es: "No tiene la columna {name}.", it: "Non ha la colonna {name}.", pt: "Não tem a coluna {name}.",
    }
    pub(super) no_dates() {
        en: "It has no dates.", de: "Es gibt dort keine Datumsangaben.", fr: "Il n'y a pas de dates.",
        es: "No tiene fechas.", it: "Non ha date.", pt: "Não tem datas.",
    }
    pub(super) overlong(row) {
        en: "Row {row} has more cells than the header. Put quotes around values that hold the separator.",
        de: "Zeile {row} hat mehr Zellen als die Kopfzeile. Setz Werte mit dem Trennzeichen in Anführungszeichen.",
        fr: "La ligne {row} a plus de cellules que l'en-tête. Mettez entre guillemets les valeurs qui contiennent le séparateur.",
        es: "La fila {row} tiene más celdas que el encabezado. Pon entre comillas los valores que lleven el separador.",
        it: "La riga {row} ha più celle dell'intestazione. Metti tra virgolette i valori che contengono il separatore.",
        pt: "A linha {row} tem mais células do que o cabeçalho. Ponha entre aspas os valores que contêm o separador.",
    }
    pub(super) unclear_number(cell) {
        en: "{cell} could have decimals or thousands. Save the table as XLSX, or without thousands marks.",
        de: "{cell} kann Nachkommastellen oder Tausender haben. Speichere die Tabelle als XLSX oder ohne Tausendertrennzeichen.",
        fr: "{cell} peut avoir des décimales ou des milliers. Enregistrez le tableau en XLSX, ou sans séparateur de milliers.",
        es: "{cell} puede tener decimales o miles. Guarda la tabla como XLSX, o sin separador de miles.",
        it: "{cell} può avere decimali o migliaia. Salva la tabella come XLSX, o senza separatore delle migliaia.",
        pt: "{cell} pode ter decimais ou milhares. Guarde a tabela como XLSX, ou sem separador de milhares.",
    }
    pub(super) unclear_date(cell) {
        en: "{cell} could have the day or the month first. Choose what “03/04 means” in Settings (in a terminal: `ember config set profile.date_order`).",
        de: "Bei {cell} kann der Tag oder der Monat vorn stehen. Wähle in Settings, was „03/04 means“ (im Terminal: `ember config set profile.date_order`).",
        fr: "{cell} peut commencer par le jour ou par le mois. Réglez « 03/04 means » dans Settings (dans un terminal : `ember config set profile.date_order`).",
        es: "{cell} puede empezar por el día o por el mes. Elige «03/04 means» en Settings (en un terminal: `ember config set profile.date_order`).",
        it: "{cell} può iniziare con il giorno o con il mese. Scegli «03/04 means» in Settings (in un terminale: `ember config set profile.date_order`).",
        pt: "{cell} pode começar pelo dia ou pelo mês. Escolha “03/04 means” em Settings (num terminal: `ember config set profile.date_order`).",
    }
    pub(super) mixed_dates(cell) {
        en: "Some of its dates have the day first and some the month, so {cell} could be either. Make them alike.",
        de: "Manche Daten haben den Tag vorn und manche den Monat, also ist {cell} nicht eindeutig. Schreib sie einheitlich.",
        fr: "Certaines dates commencent par le jour et d'autres par le mois, donc {cell} est ambigu. Uniformisez-les.",
        es: "Unas fechas empiezan por el día y otras por el mes, así que {cell} es ambiguo. Escríbelas igual.",
        it: "Alcune date iniziano con il giorno e altre con il mese, quindi {cell} è ambiguo. Scrivile allo stesso modo.",
        pt: "Umas datas começam pelo dia e outras pelo mês, por isso {cell} é ambíguo. Escreva-as da mesma forma.",
    }
    pub(super) in_row(cell, row) {
        en: "{cell} in row {row}", de: "{cell} in Zeile {row}", fr: "{cell} à la ligne {row}",
        es: "{cell} en la fila {row}", it: "{cell} alla riga {row}", pt: "{cell} na linha {row}",
    }
    pub(super) row() {
        en: "Row", de: "Zeile", fr: "Ligne", es: "Fila", it: "Riga", pt: "Linha",
    }
    pub(super) all_rows() {
        en: "rows", de: "Zeilen", fr: "lignes", es: "filas", it: "righe", pt: "linhas",
    }
    pub(super) empty() {
        en: "empty", de: "leer", fr: "vide", es: "vacío", it: "vuoto", pt: "vazio",
    }
    pub(super) day_of_week() {
        en: "day of the week", de: "Wochentag", fr: "jour de la semaine", es: "día de la semana",
        it: "giorno della settimana", pt: "dia da semana",
    }
    either(first, last) {
        en: "{first} or {last}", de: "{first} oder {last}", fr: "{first} ou {last}", es: "{first} o {last}",
        it: "{first} o {last}", pt: "{first} ou {last}",
    }
    month_of_year(month, year) {
        en: "{month} {year}", de: "{month} {year}", fr: "{month} {year}", es: "{month} de {year}", it: "{month} {year}",
        pt: "{month} de {year}",
    }
}

/// One of the phrases that a language has for a set of cases, with bars between them.
fn pick(language: Language, phrases: [&'static str; 6], case: usize) -> &'static str {
    phrases[language as usize].split('|').nth(case).unwrap_or_default()
}

pub(super) fn subject(language: Language, figure: Figure, name: &str) -> String {
    match figure {
        Figure::Sum | Figure::List => total_of(language, name),
        Figure::Average => average_of(language, name),
        Figure::Median => median_of(language, name),
        Figure::Highest => highest_of(language, name),
        Figure::Lowest => lowest_of(language, name),
        Figure::First => first_of(language, name),
        Figure::Last => last_of(language, name),
        Figure::Share => share_of(language, name),
        Figure::Count => number_of_rows(language),
    }
}

pub(super) fn column(language: Language, name: &str, flow: Option<Flow>) -> String {
    match flow {
        Some(Flow::Spent) => money_out(language),
        Some(Flow::Received) => money_in(language),
        Some(Flow::Net) => money_net(language),
        None => literal(name),
    }
}

/// "Amount is at most 100".
pub(super) fn condition(language: Language, name: &str, comparison: Comparison, values: &[String]) -> String {
    let phrases = [
        "is|is not|is over|is at least|is under|is at most",
        "ist|ist nicht|ist über|ist mindestens|ist unter|ist höchstens",
        "est|n'est pas|dépasse|vaut au moins|est sous|vaut au plus",
        "es|no es|supera|es al menos|es menos de|es como mucho",
        "è|non è|supera|è almeno|è meno di|è al massimo",
        "é|não é|passa de|é pelo menos|é menos de|é no máximo",
    ];
    format!("{name} {} {}", pick(language, phrases, comparison as usize), alternatives(language, values, true))
}

/// "Date is before March 2026".
pub(super) fn date_condition(language: Language, name: &str, comparison: Comparison, values: &[String]) -> String {
    let phrases = [
        "is|is not|is after|is no earlier than|is before|is no later than",
        "ist|ist nicht|ist nach|ist frühestens|ist vor|ist spätestens",
        "est|n'est pas|est après|est au plus tôt|est avant|est au plus tard",
        "es|no es|es después de|es como pronto|es antes de|es como tarde",
        "è|non è|è dopo|è non prima di|è prima di|è non oltre",
        "é|não é|é depois de|é a partir de|é antes de|é até",
    ];
    format!("{name} {} {}", pick(language, phrases, comparison as usize), alternatives(language, values, true))
}

/// "Payee has “Rail” in it".
pub(super) fn word_condition(language: Language, name: &str, is_wanted: bool, values: &[String]) -> String {
    let phrases = [
        "doesn't contain|contains",
        "enthält nicht|enthält",
        "ne contient pas|contient",
        "no contiene|contiene",
        "non contiene|contiene",
        "não contém|contém",
    ];
    format!("{name} {} {}", pick(language, phrases, is_wanted.into()), alternatives(language, values, true))
}

/// "a or b", or else "a and b".
pub(super) fn alternatives(language: Language, items: &[String], is_any: bool) -> String {
    match items.split_last() {
        Some((last, rest)) if is_any && !rest.is_empty() => either(language, rest.join(", "), last),
        _ => series(language, items),
    }
}

pub(super) fn span(language: Language, span: Span) -> String {
    let names = [
        "day|week|month|quarter|year",
        "Tag|Woche|Monat|Quartal|Jahr",
        "jour|semaine|mois|trimestre|année",
        "día|semana|mes|trimestre|año",
        "giorno|settimana|mese|trimestre|anno",
        "dia|semana|mês|trimestre|ano",
    ];
    pick(language, names, span as usize).into()
}

/// A stretch of days by its shortest name: "2026", "Q1 2026", "March 2026".
pub(super) fn days(now: &Now, days: &RangeInclusive<NaiveDate>) -> String {
    let (first, last) = (*days.start(), *days.end());
    match Span::ALL.into_iter().find(|span| span.around(first).as_ref() == Some(days)) {
        Some(Span::Year) => first.year().to_string(),
        Some(Span::Quarter) => format!("Q{} {}", first.quarter(), first.year()),
        Some(Span::Month) => month(now, first),
        Some(Span::Day) => now.date(first),
        Some(Span::Week) | None => format!("{first} – {last}"),
    }
}

pub(super) fn month(now: &Now, date: NaiveDate) -> String {
    month_of_year(now.language, month_name(now.language, date), date.year())
}

pub(super) fn weekday(now: &Now, day: Weekday) -> String {
    weekday_name(now.language, day).into()
}

pub(super) fn count(language: Language, count: usize) -> String {
    Decimal::whole(count).written(0, language)
}

/// "1 row" or "2 rows".
pub(super) fn rows(language: Language, rows: usize) -> String {
    let noun = match rows {
        1 if language == Language::German => row(language),
        1 => row(language).to_lowercase(),
        _ => all_rows(language),
    };
    format!("{} {noun}", count(language, rows))
}

/// A cell's text in a sentence.
pub(super) fn value(language: Language, text: &str) -> String {
    if text.is_empty() { empty(language) } else { quoted(language, text) }
}

/// A cell with where it is.
pub(super) fn cell(language: Language, table: &Table, row: usize, column: &Column) -> String {
    let found = in_row(language, quoted(language, table.cell(row, column)), table.grid.number(row));
    format!("{found} ({})", literal(&column.name))
}

pub(super) fn undated(language: Language, table: &Table, undated: &[usize], column: &Column) -> Option<String> {
    Some(without_date(language, rows(language, undated.len()), cell(language, table, *undated.first()?, column)))
}

/// A cell's text in a Markdown table.
pub(super) fn in_table(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(120)];
    literal(shown).replace('|', "\\|") + if shown.len() < text.len() { "…" } else { "" }
}

/// A name that is Markdown already, over a column of a Markdown table.
pub(super) fn heading(name: &str) -> String {
    capitalized(name).replace('|', "\\|")
}
