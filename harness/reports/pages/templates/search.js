"use strict";
// Finds a name as people type it: in any order and case, and with or without its accents and punctuation.

// Letters that Unicode does not take apart into a plain letter and a mark.
const PLAIN_LETTERS = {
  ł: "l", ø: "o", đ: "d", ð: "d", ɖ: "d", ɗ: "d", ß: "ss", ı: "i", ɨ: "i", æ: "ae", œ: "oe", þ: "th", ħ: "h",
  ŧ: "t", ŋ: "n", ə: "e", ǝ: "e", ɛ: "e", ɔ: "o", ɓ: "b", ƙ: "k", ĸ: "k", ʉ: "u", ς: "σ",
};
// How the same letters are spelled out in passports and e-mail addresses: Müller is also Mueller.
const SPELLED_OUT = { ä: "ae", ö: "oe", ø: "oe", ü: "ue", å: "aa", đ: "dj" };
// Unicode counts the apostrophes from U+02B9 to U+02BF as letters. The others are no letter or digit.
const PUNCTUATION = /[^\p{L}\p{N}\s]|[\u02b9-\u02bf\ua78c]/gu;

const replaceLetters = (text, table) => text.replace(/./gu, (letter) => table[letter] ?? letter);

function plain(text) {
  // The acute accent that is typed for an apostrophe would come apart into a space and a mark.
  const apart = text.replaceAll("´", "").normalize("NFKD").toLowerCase();
  return replaceLetters(apart, PLAIN_LETTERS).replace(PUNCTUATION, "");
}

function spellings(text) {
  const spelledOut = replaceLetters(text.normalize("NFC").toLowerCase(), SPELLED_OUT);
  return [...new Set([plain(text), plain(spelledOut)])];
}

// The text from each word on, without spaces, so that "vanderberg" finds "Anna van der Berg".
const tails = (text) => text.split(/\s+/).map((_, start, words) => words.slice(start).join(""));

// A function that says whether a term is found. A status matches only from a word's start: "ade" is not "graded".
function finder(names, status) {
  const texts = spellings(names);
  const starts = [...texts, plain(status)].flatMap(tails);
  const has = (term) => texts.some((text) => text.includes(term)) || starts.some((text) => text.startsWith(term));
  return (term) => (term.plain[0] ? term.plain.some(has) : names.includes(term.typed));
}

// What must all be found. Commas and hyphens part words, so "Chen, Wei" finds Wei Chen.
function searchTerms(query) {
  const words = query.split(/[\s,;，、]+|(?<=\p{L}{2})\p{Pd}(?=\p{L}{2})/u).filter(Boolean);
  return words.map((typed) => ({ typed, plain: spellings(typed) }));
}
