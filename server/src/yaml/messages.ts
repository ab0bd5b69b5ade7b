/** What to say of a problem. Most are only text. */
export type Complaint = string | { readonly message: string; readonly lacksQuotes: true };

/** For a problem that quotes around the value would cure. */
export const lacksQuotes = (message: string): Complaint => ({ message, lacksQuotes: true });

/** Why Ansible would refuse a file, and the way out. */
export const MESSAGES = {
  tightTag: lacksQuotes('YAML reads a leading `!` as a tag. Put the value in quotes.'),
  anchorName: lacksQuotes(
    '`&` starts an anchor, whose name can hold only letters, digits, `-` and `_`. If this is text, put it in quotes.',
  ),
  directive: 'A line that starts with `%` is a directive, and `---` must follow it.',
  strayAtTop: 'This does not belong to what stands above it. Check its indentation.',
  missingDash: 'Each item of this list needs a `- ` before it.',
  strayInList: 'This does not belong to the item above it.',
  itemAmongKeys: 'A list item cannot stand among keys. Check its indentation.',
  missingColon: 'A key is expected here, and this has no colon after it.',
  tightColon: 'A space must follow the colon of a key.',
  statement: 'Ansible reads a file as YAML before any templating, so a Jinja statement can stand only inside a quoted value.',
  colonInTemplate: lacksQuotes('Put this value in quotes: without them YAML takes the `: ` in the template for the end of a key.'),
  keyInValue: lacksQuotes('This key continues the value above it. Check the indentation and the colons, or put the value in quotes.'),
  textAfterQuote: lacksQuotes('A value that starts with a quote must end with it. Put other quotes around the whole value.'),
  textAfterLongQuote: 'Text follows the quote that closes this one.',
  unclosedQuote: 'This quote is never closed.',
  colonInValue: lacksQuotes('A value that holds `: ` or ends in `:` needs quotes, or YAML takes it for a key.'),
  tightColonInFlow: lacksQuotes('A space must follow the colon of a key. If the colon is part of a value, put that in quotes.'),
  trailingText: 'Nothing but a comment can follow a finished value on its line.',
  secondDocument: 'This `---` starts a second document, and Ansible reads only one in a file.',
  colonOnNextLine: 'A key and its colon must be on one line. Is a comma missing above?',
  leadingColon: lacksQuotes('Inside brackets, a value that starts with `:` needs quotes.'),
  tab: 'YAML does not allow a tab here. Use spaces.',
  tabInBlock: 'The first line of a block of text cannot start with a tab.',
  missingKey: 'A key is missing before this colon.',
  complexKey: 'A list or a mapping cannot be a key.',
  merge: '`<<` merges a mapping or a list of mappings, such as `<<: *defaults`.',
  aliasWithProperties: 'An alias can have no anchor or tag of its own.',
  leadingStar: lacksQuotes('YAML reads a leading `*` as an alias. Put the value in quotes.'),
  unquotedTemplate: lacksQuotes('Put this value in quotes: without them YAML takes the braces of the template for its own.'),
  misalignedItem: (column: number): string => `This item is not in line with the list's first, in column ${column + 1}.`,
  misalignedKey: (column: number): string => `This line is not in line with the keys above it, in column ${column + 1}.`,
  unclosedBracket: (opener: string, closer: string): string => `This \`${opener}\` is never closed with \`${closer}\`.`,
  missingComma: (closer: string): Complaint =>
    lacksQuotes(`Expected \`,\` or \`${closer}\` here. A value that holds brackets, commas or quotes needs quotes around it.`),
  textAfterBracket: (type: string): Complaint =>
    lacksQuotes(`YAML reads a leading \`${type}\` as its own, and text follows the closing bracket. Put the whole value in quotes.`),
  leadingIndicator: (char: string): Complaint => lacksQuotes(`A value that starts with \`${char}\` needs quotes, or a line of its own.`),
  blockHeader: (char: string): Complaint =>
    lacksQuotes(`\`${char}\` starts a block of text on the next line. If it is part of the value, put the value in quotes.`),
};
