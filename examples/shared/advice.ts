// The library's errors advise options by their names in code. A command or a page has its own names.

/** An option in quotes after a verb of advice, one in camel case, or one that starts the message. */
const mention =
  /(?:(?:the option|under|[Rr]aise|[Ll]ower|[Ss]et(?: a)?|[Pp]ass|with|or|(?:than|as)(?= "[a-z]+[A-Z])) )"(?<quoted>\w+)"|(?<![\w"])(?<bare>[a-z]+[A-Z]\w*(?![\w"])|(?<=^|: )[a-z]+(?=: ))/g;

/** A message with each option that it advises renamed. `nameOf` gives `undefined` for any other word. */
export function renameOptions(message: string, nameOf: (option: string) => string | undefined) {
  return message.replace(mention, (whole, quoted?: string, bare?: string) => {
    const name = nameOf(quoted ?? bare ?? "");
    if (name === undefined) return whole;
    return quoted ? whole.replace("the option ", "").replace(`"${quoted}"`, name) : name;
  });
}
