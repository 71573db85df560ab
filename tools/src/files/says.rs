//! What the file tools say.

use ember_language::sentences;

sentences! {
    pub(super) no_folder() {
        en: "I can't reach any folder yet. Add one in Settings, under Connections (in a terminal: `ember config set folders PATH`).",
        de: "Ich habe noch auf keinen Ordner Zugriff. Füge unter Settings, Connections einen hinzu (im Terminal: `ember config set folders PATH`).",
        fr: "Je n'ai encore accès à aucun dossier. Ajoutez-en un dans Settings, sous Connections (dans un terminal : `ember config set folders PATH`).",
        es: "Aún no tengo acceso a ninguna carpeta. Añade una en Settings, en Connections (en un terminal: `ember config set folders PATH`).",
        it: "Non ho ancora accesso a nessuna cartella. Aggiungine una in Settings, sotto Connections (in un terminale: `ember config set folders PATH`).",
        pt: "Ainda não tenho acesso a nenhuma pasta. Adicione uma em Settings, em Connections (num terminal: `ember config set folders PATH`).",
    }
    pub(super) empty_folder(name) {
        en: "The folder {name} is empty.", de: "Der Ordner {name} ist leer.", fr: "Le dossier {name} est vide.",
        es: "La carpeta {name} está vacía.", it: "La cartella {name} è vuota.", pt: "A pasta {name} está vazia.",
    }
    pub(super) empty_file(name) {
        en: "{name} is empty.", de: "{name} ist leer.", fr: "{name} est vide.", es: "{name} está vacío.",
        it: "{name} è vuoto.", pt: "{name} está vazio.",
    }
    pub(super) from_file(name) {
        en: "From {name}:", de: "Aus {name}:", fr: "Extrait de {name} :", es: "De {name}:", it: "Da {name}:",
        pt: "De {name}:",
    }
    pub(super) only_the_start(name) {
        en: "That is only the start of {name}. Ask about any part of it.",
        de: "Das ist nur der Anfang von {name}. Frag mich nach einem beliebigen Teil.",
        fr: "Ce n'est que le début de {name}. Interrogez-moi sur n'importe quelle partie.",
        es: "Eso es solo el principio de {name}. Pregúntame por cualquier parte.",
        it: "Questo è solo l'inizio di {name}. Chiedimi di qualsiasi parte.",
        pt: "Isto é só o início de {name}. Pergunte sobre qualquer parte.",
    }
    pub(super) created(path) {
        en: "I created {path}.", de: "Ich habe {path} angelegt.", fr: "J'ai créé {path}.", es: "He creado {path}.",
        it: "Ho creato {path}.", pt: "Criei {path}.",
    }
    pub(super) added(path) {
        en: "I added that to {path}.", de: "Ich habe das an {path} angehängt.", fr: "J'ai ajouté cela à {path}.",
        es: "Lo he añadido a {path}.", it: "L'ho aggiunto a {path}.", pt: "Acrescentei isso a {path}.",
    }
    pub(super) emptied(path) {
        en: "I emptied {path}.", de: "Ich habe {path} geleert.", fr: "J'ai vidé {path}.", es: "He vaciado {path}.",
        it: "Ho svuotato {path}.", pt: "Esvaziei {path}.",
    }
    pub(super) overwrote(path) {
        en: "I overwrote {path}.", de: "Ich habe {path} überschrieben.", fr: "J'ai écrasé {path}.",
        es: "He sobrescrito {path}.", it: "Ho sovrascritto {path}.", pt: "Substituí o conteúdo de {path}.",
    }
    pub(super) as_it_was(name) {
        en: "{name} is as it was.", de: "{name} ist wieder wie vorher.", fr: "{name} est comme avant.",
        es: "{name} está como antes.", it: "{name} è com'era prima.", pt: "{name} está como antes.",
    }
    pub(super) removed_again(name) {
        en: "I removed {name} again.", de: "Ich habe {name} wieder entfernt.", fr: "J'ai retiré {name}.",
        es: "He vuelto a quitar {name}.", it: "Ho rimosso di nuovo {name}.", pt: "Voltei a remover {name}.",
    }
    pub(super) moved(name, path) {
        en: "I moved {name} to {path}.", de: "Ich habe {name} nach {path} verschoben.",
        fr: "J'ai déplacé {name} vers {path}.", es: "He movido {name} a {path}.", it: "Ho spostato {name} in {path}.",
        pt: "Movi {name} para {path}.",
    }
    pub(super) moved_back(path) {
        en: "I moved it back to {path}.", de: "Ich habe die Datei nach {path} zurückverschoben.",
        fr: "Je l'ai remis à sa place : {path}.", es: "Lo he devuelto a {path}.", it: "L'ho rimesso in {path}.",
        pt: "Voltei a pô-lo em {path}.",
    }
    pub(super) trashed(path) {
        en: "I moved {path} to the trash.", de: "Ich habe {path} in den Papierkorb gelegt.",
        fr: "J'ai mis {path} à la corbeille.", es: "He movido {path} a la papelera.",
        it: "Ho spostato {path} nel cestino.", pt: "Movi {path} para o lixo.",
    }
    pub(super) is_back(path) {
        en: "{path} is back.", de: "{path} ist wieder da.", fr: "{path} est de retour.",
        es: "{path} vuelve a estar ahí.", it: "{path} è di nuovo al suo posto.", pt: "{path} está de volta.",
    }
}
