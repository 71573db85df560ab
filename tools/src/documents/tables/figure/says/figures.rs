//! The sentences that give a figure.

use ember_language::sentences;

sentences! {
    pub(in crate::documents) is(subject, value) {
        en: "{subject} is {value}.", de: "{subject} ist {value}.", fr: "{subject} est {value}.",
        es: "{subject} es {value}.", it: "{subject} è {value}.", pt: "{subject} é {value}.",
    }
    pub(super) total_of(name) {
        en: "The total of {name}", de: "Die Summe von {name}", fr: "Le total de {name}", es: "El total de {name}",
        it: "Il totale di {name}", pt: "O total de {name}",
    }
    pub(super) average_of(name) {
        en: "The average of {name}", de: "Der Durchschnitt von {name}", fr: "La moyenne de {name}",
        es: "La media de {name}", it: "La media di {name}", pt: "A média de {name}",
    }
    pub(super) median_of(name) {
        en: "The median of {name}", de: "Der Median von {name}", fr: "La médiane de {name}", es: "La mediana de {name}",
        it: "La mediana di {name}", pt: "A mediana de {name}",
    }
    pub(super) highest_of(name) {
        en: "The highest value of {name}", de: "Der höchste Wert von {name}", fr: "La valeur la plus haute de {name}",
        es: "El valor más alto de {name}", it: "Il valore più alto di {name}", pt: "O valor mais alto de {name}",
    }
    pub(super) lowest_of(name) {
        en: "The lowest value of {name}", de: "Der niedrigste Wert von {name}", fr: "La valeur la plus basse de {name}",
        es: "El valor más bajo de {name}", it: "Il valore più basso di {name}", pt: "O valor mais baixo de {name}",
    }
    pub(super) first_of(name) {
        en: "The first value of {name}", de: "Der erste Wert von {name}", fr: "La première valeur de {name}",
        es: "El primer valor de {name}", it: "Il primo valore di {name}", pt: "O primeiro valor de {name}",
    }
    pub(super) last_of(name) {
        en: "The latest value of {name}", de: "Der letzte Wert von {name}", fr: "La dernière valeur de {name}",
        es: "El último valor de {name}", it: "L'ultimo valore di {name}", pt: "O último valor de {name}",
    }
    pub(super) share_of(name) {
        en: "The share of {name}", de: "Der Anteil an {name}", fr: "La part de {name}", es: "La proporción de {name}",
        it: "La quota di {name}", pt: "A proporção de {name}",
    }
    pub(super) number_of_rows() {
        en: "The number of rows", de: "Die Zahl der Zeilen", fr: "Le nombre de lignes", es: "El número de filas",
        it: "Il numero di righe", pt: "O número de linhas",
    }
    pub(in crate::documents) spent(amount) {
        en: "You spent {amount}.", de: "Du hast {amount} ausgegeben.", fr: "Vous avez dépensé {amount}.",
        es: "Has gastado {amount}.", it: "Hai speso {amount}.", pt: "Gastou {amount}.",
    }
    pub(in crate::documents) received(amount) {
        en: "You received {amount}.", de: "Du hast {amount} erhalten.", fr: "Vous avez reçu {amount}.",
        es: "Has recibido {amount}.", it: "Hai ricevuto {amount}.", pt: "Recebeu {amount}.",
    }
    pub(super) money_out() {
        en: "money out", de: "Ausgaben", fr: "dépenses", es: "gastos", it: "uscite", pt: "despesas",
    }
    pub(super) money_in() {
        en: "money in", de: "Einnahmen", fr: "recettes", es: "ingresos", it: "entrate", pt: "receitas",
    }
    pub(super) money_net() {
        en: "money in less money out", de: "Einnahmen minus Ausgaben", fr: "recettes moins dépenses",
        es: "ingresos menos gastos", it: "entrate meno uscite", pt: "receitas menos despesas",
    }
    pub(in crate::documents) share(percent, name, part, whole) {
        en: "That is **{percent}%** of {name}: {part} of {whole}.",
        de: "Das sind **{percent} %** ({name}): {part} von {whole}.",
        fr: "Cela fait **{percent} %** ({name}) : {part} sur {whole}.",
        es: "Es el **{percent} %** ({name}): {part} de {whole}.",
        it: "È il **{percent}%** ({name}): {part} su {whole}.", pt: "São **{percent}%** ({name}): {part} de {whole}.",
    }
    pub(in crate::documents) different(name, count) {
        en: "{name} has **{count}** different values.", de: "{name} hat **{count}** verschiedene Werte.",
        fr: "{name} a **{count}** valeurs différentes.", es: "{name} tiene **{count}** valores distintos.",
        it: "{name} ha **{count}** valori diversi.", pt: "{name} tem **{count}** valores diferentes.",
    }
    pub(in crate::documents) by(subject, name) {
        en: "{subject}, by {name}:", de: "{subject}, nach {name}:", fr: "{subject}, par {name} :",
        es: "{subject}, por {name}:", it: "{subject}, per {name}:", pt: "{subject}, por {name}:",
    }
    pub(in crate::documents) highest_group(names, value) {
        en: "The highest is {names}, with **{value}**.", de: "Am höchsten liegt {names}, mit **{value}**.",
        fr: "En tête : {names}, avec **{value}**.", es: "Lo más alto es {names}, con **{value}**.",
        it: "Il più alto è {names}, con **{value}**.", pt: "O mais alto é {names}, com **{value}**.",
    }
    pub(in crate::documents) lowest_group(names, value) {
        en: "The lowest is {names}, with **{value}**.", de: "Am niedrigsten liegt {names}, mit **{value}**.",
        fr: "En dernier : {names}, avec **{value}**.", es: "Lo más bajo es {names}, con **{value}**.",
        it: "Il più basso è {names}, con **{value}**.", pt: "O mais baixo é {names}, com **{value}**.",
    }
    pub(in crate::documents) in_all(sum) {
        en: "That is {sum} in all.", de: "Zusammen sind das {sum}.", fr: "Cela fait {sum} en tout.",
        es: "En total son {sum}.", it: "In tutto sono {sum}.", pt: "Ao todo são {sum}.",
    }
    pub(in crate::documents) difference(value) {
        en: "The difference is {value}.", de: "Der Unterschied beträgt {value}.", fr: "La différence est de {value}.",
        es: "La diferencia es de {value}.", it: "La differenza è di {value}.", pt: "A diferença é de {value}.",
    }
    pub(in crate::documents) average_of_groups(count, value) {
        en: "The average of these {count} is {value}.", de: "Der Durchschnitt dieser {count} ist {value}.",
        fr: "La moyenne de ces {count} est de {value}.", es: "La media de estos {count} es {value}.",
        it: "La media di questi {count} è {value}.", pt: "A média destes {count} é {value}.",
    }
    pub(in crate::documents) own_total(label, total, extras) {
        en: "The table gives {label} as **{total}**, with {extras}.",
        de: "Die Tabelle nennt als {label} **{total}**, mit {extras}.",
        fr: "Le tableau indique **{total}** pour {label}, avec {extras}.",
        es: "La tabla da **{total}** como {label}, con {extras}.",
        it: "La tabella indica **{total}** come {label}, con {extras}.",
        pt: "A tabela indica **{total}** como {label}, com {extras}.",
    }
    pub(in crate::documents) items_alone(sum) {
        en: "The items alone come to {sum}.", de: "Die Posten allein ergeben {sum}.",
        fr: "Les articles seuls font {sum}.", es: "Los artículos solos suman {sum}.", it: "Le sole voci fanno {sum}.",
        pt: "Só os itens somam {sum}.",
    }
    pub(in crate::documents) total_differs(label, total) {
        en: "The table's own {label} differs: it says {total}.",
        de: "Die Zeile {label} der Tabelle weicht ab: Dort steht {total}.",
        fr: "La ligne {label} du tableau diffère : elle indique {total}.",
        es: "La fila {label} de la tabla difiere: dice {total}.",
        it: "La riga {label} della tabella è diversa: dice {total}.",
        pt: "A linha {label} da tabela difere: diz {total}.",
    }
    pub(in crate::documents) less_negative(positive, negative) {
        en: "That is {positive}, less {negative} in negative amounts.",
        de: "Das sind {positive}, abzüglich {negative} an negativen Beträgen.",
        fr: "Soit {positive}, moins {negative} de montants négatifs.",
        es: "Son {positive}, menos {negative} en importes negativos.",
        it: "Sono {positive}, meno {negative} di importi negativi.",
        pt: "São {positive}, menos {negative} em valores negativos.",
    }
    pub(in crate::documents) states(origin) {
        en: "{origin} says:", de: "In {origin} steht:", fr: "{origin} indique :", es: "{origin} dice:",
        it: "{origin} riporta:", pt: "{origin} diz:",
    }
}
