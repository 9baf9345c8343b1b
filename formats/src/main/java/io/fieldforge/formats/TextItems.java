package io.fieldforge.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.fieldforge.InvalidInputException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Cuts text, or a JSON array, into items: the words that make up one element or point. */
final class TextItems {
    private static final long MAX_BYTES = 1L << 30;
    private static final String TOO_LONG = "text is limited to 1 GiB; use --format binary";
    private static final String GROUPED =
            "is this one number in groups of three digits, or several? Drop the commas, or put a space after each";
    private static final int MAX_ITEMS = 1 << 22;
    private static final int MAX_WORDS_OF_ITEM = 8;
    private static final int GROUP_LENGTH = 3;
    private static final Pattern SEPARATORS = Pattern.compile("[\\s,;]+");

    private static final Pattern SPREADSHEET_ERROR =
            Pattern.compile("#(N/A|NAME\\?|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|ERROR)!)([\\s,;].*)?");

    private final Characters reader;
    private final boolean wordIsItem;
    private final int mostWords;
    private final Sink sink;
    private final char[] letters = new char[Numbers.MAX_LENGTH];
    private List<String> row = new ArrayList<>();
    private int line = 1;
    private int next;
    private int count;
    /** The words so far on this line, and whether the lines so far leave room for one with several. */
    private int wordsOnLine;

    private boolean continuesList = true;
    private boolean sawLongLine;

    /** The words in a row of the table that the caller takes too, and whether the lines so far are such rows. */
    private final int tableWidth;

    private boolean isTable;

    /** Whether each row so far could be one number with commas between its thousands. */
    private boolean rowsAreGrouped = true;

    /** Takes each item, whose words it may keep. */
    interface Sink {
        void accept(List<String> words, int line);
    }

    private TextItems(Reader reader, boolean wordIsItem, int mostWords, int tableWidth, Sink sink) {
        this.mostWords = mostWords;
        this.tableWidth = tableWidth;
        this.isTable = tableWidth > 1;
        this.reader = new Characters(reader);
        this.wordIsItem = wordIsItem;
        this.sink = sink;
    }

    /** If {@code wordIsItem}, a list may also run along a line; else a line is an item. */
    static void read(InputFile file, boolean wordIsItem, Sink sink) {
        readTable(file, wordIsItem, 1, sink);
    }

    /** The same, but the text may also be a table with that many words in every row. */
    static void readTable(InputFile file, boolean wordIsItem, int tableWidth, Sink sink) {
        read(file, wordIsItem, Math.max(MAX_WORDS_OF_ITEM, tableWidth), tableWidth, sink);
    }

    /** A line is an item of up to that many words. */
    static void readRows(InputFile file, int mostWords, Sink sink) {
        read(file, false, mostWords, 1, sink);
    }

    private static void read(InputFile file, boolean wordIsItem, int mostWords, int tableWidth, Sink sink) {
        file.read(stream -> {
            if (file.size() > MAX_BYTES) {
                throw file.refusal(TOO_LONG);
            }
            TextItems items = new TextItems(
                    InputFile.reader(new LimitedStream(stream, MAX_BYTES, TOO_LONG)),
                    wordIsItem,
                    mostWords,
                    tableWidth,
                    sink);
            try {
                items.readAll();
            } catch (InvalidInputException e) {
                throw e.reason().startsWith("line ") ? file.blamed(e) : file.refusal(items.line, e.reason());
            }
            return items;
        });
    }

    private void readAll() throws IOException {
        advance();
        for (skipBlanks(); isLineEnd() && next >= 0; skipBlanks()) {
            passLineEnd();
        }
        if (next == '[') {
            reader.stepBack();
            JsonFiles.NUMBERS.read(reader.rest(), line, this::readJson);
            return;
        }
        while (next >= 0) {
            readLine();
            passLineEnd();
        }
        if (wordIsItem && isTable && rowsAreGrouped && count > 0) {
            line--;
            throw new InvalidInputException(GROUPED);
        }
    }

    private void readLine() throws IOException {
        boolean endsWithComma = false;
        boolean grouped = false;
        wordsOnLine = 0;
        String previous = "";
        int gap = 0;
        for (skipBlanks(); !isLineEnd(); gap += skipBlanks()) {
            if (next == ',' || next == ';') {
                if (endsWithComma && wordsOnLine > 0) {
                    previous = "";
                }
                endsWithComma = true;
                advance();
                continue;
            }
            String word = readWord();
            if (wordsOnLine > 0 && previous.isEmpty()) {
                throw new InvalidInputException("a value is missing between two separators");
            }
            grouped = wordsOnLine == 0 ? isFirstGroup(word) : grouped && gap == 0 && isLaterGroup(word);
            take(word);
            previous = word;
            endsWithComma = false;
            gap = 0;
        }
        if (wordsOnLine > 0) {
            isTable &= wordsOnLine == tableWidth;
            rowsAreGrouped &= grouped;
            if (wordIsItem && !isTable) {
                requireList(grouped);
            }
            continuesList &= endsWithComma;
        }
        if (!row.isEmpty()) {
            flush();
        }
    }

    private static boolean isFirstGroup(String word) {
        int first = word.startsWith("-") ? 1 : 0;
        return word.length() <= first + GROUP_LENGTH && Numbers.hasOnlyDigits(word, first) && word.charAt(first) != '0';
    }

    private static boolean isLaterGroup(String word) {
        return word.length() == GROUP_LENGTH && Numbers.hasOnlyDigits(word, 0);
    }

    /** Any other table could be read along its rows or down a column, so it is refused. */
    private void requireList(boolean grouped) {
        if (sawLongLine && !continuesList) {
            throw new InvalidInputException(whyNoTable());
        }
        if (grouped && wordsOnLine > 1) {
            throw new InvalidInputException(GROUPED);
        }
    }

    private String whyNoTable() {
        if (tableWidth <= 1) {
            return "this is a table of several columns; write a value a line, or one list with commas";
        }
        return wordsOnLine == tableWidth
                ? "a row has " + tableWidth + " values, but an earlier line has another number"
                : "a row has %s values, but here are %s; write a row a line, or a value a line"
                        .formatted(tableWidth, wordsOnLine);
    }

    private void take(String word) {
        wordsOnLine++;
        sawLongLine |= wordsOnLine > 1;
        add(word);
        if (wordIsItem) {
            flush();
        }
    }

    private String readWord() throws IOException {
        int length = 0;
        for (; !isLineEnd() && !isBlank() && next != ',' && next != ';' && next != '#'; advance()) {
            if (length == letters.length) {
                throw Numbers.tooLong();
            }
            letters[length] = (char) next;
            length = reader.readPlain(letters, length + 1);
        }
        boolean quoted = length > 2 && letters[0] == '"' && letters[length - 1] == '"';
        return quoted ? new String(letters, 1, length - 2) : new String(letters, 0, length);
    }

    /** An item is a number, a string as in text, or nested arrays of those. */
    private TextItems readJson(JsonParser json) throws IOException {
        int linesBefore = line - 1;
        json.nextToken();
        for (JsonToken token = json.nextToken(); !json.getParsingContext().inRoot(); token = json.nextToken()) {
            line = linesBefore + json.currentTokenLocation().getLineNr();
            if (token == JsonToken.START_OBJECT) {
                throw new InvalidInputException("expected numbers or strings, but found an object");
            }
            if (token.isScalarValue()) {
                addWords(json.getText());
            }
            if (json.getParsingContext().getNestingDepth() == 1) {
                flush();
            }
        }
        if (json.nextToken() != null) {
            throw new InvalidInputException("there is more after the JSON array");
        }
        return this;
    }

    private void addWords(String text) {
        if (Numbers.hasOnlyDigits(text, 0)) {
            add(text);
        } else {
            SEPARATORS.splitAsStream(text.strip()).forEach(this::add);
        }
    }

    private void add(String word) {
        if (row.size() == mostWords) {
            throw new InvalidInputException("there are too many values for one item; write one a line");
        }
        row.add(word);
    }

    private void flush() {
        if (count++ == MAX_ITEMS) {
            throw new InvalidInputException("text is limited to " + MAX_ITEMS + " items; use --format binary");
        }
        sink.accept(row, line);
        row = new ArrayList<>(row.size());
    }

    /** Also skips a comment. Returns the number of blanks. */
    private int skipBlanks() throws IOException {
        int blanks = 0;
        for (; isBlank(); advance()) {
            blanks++;
        }
        if (next == '#') {
            skipComment();
        }
        return blanks;
    }

    /** A spreadsheet's error starts with # too, and skipping it would shift every later value. */
    private void skipComment() throws IOException {
        StringBuilder start = new StringBuilder();
        for (; !isLineEnd(); advance()) {
            if (start.length() < Numbers.MAX_LENGTH) {
                start.append((char) next);
            }
        }
        if (SPREADSHEET_ERROR.matcher(start).matches()) {
            throw new InvalidInputException(
                    Numbers.quoted(start.toString()) + " is a spreadsheet's error, not a value");
        }
    }

    private void passLineEnd() throws IOException {
        boolean carriageReturn = next == '\r';
        advance();
        if (carriageReturn && next == '\n') {
            advance();
        }
        line++;
    }

    private boolean isBlank() {
        return next == ' ' || next == '\t' || (next > Byte.MAX_VALUE && Character.isSpaceChar(next));
    }

    private boolean isLineEnd() {
        return next < 0 || next == '\n' || next == '\r';
    }

    private void advance() throws IOException {
        next = reader.read();
    }
}
