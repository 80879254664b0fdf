"""The steps of `checker.py`, compiled. That file is the reference, and says why each is sound.

This takes a certificate's lines for as long as it can accept them. It refuses nothing itself: the
plain checker goes on from the first line that is left, with the lemmas so far.

A lemma is a row of words:

    | wins | hero_to_move | stones | zone | windows that need over 0 gaps | over 1 | ... over k |
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memchr, memcmp, memcpy, memmove, memset, strlen

from .._kernel.base.platform cimport count_bits, lowest_bit

ctypedef uint64_t Word

cdef enum:
    MAX_SIDE = 20
    MAX_CELLS = MAX_SIDE * MAX_SIDE
    CELL_WORDS = 7
    WINDOW_WORDS = 25  # Each cell starts at most four windows.
    MAX_WINDOWS = 64 * WINDOW_WORDS
    MAX_NEEDS = (MAX_SIDE + 1) * WINDOW_WORDS
    MAX_DIGITS = 9
    FLIPS = 3
    # Where a lemma's parts start.
    WINS = 0
    HERO_TO_MOVE = 1
    STONES = 2
    ZONE = STONES + CELL_WORDS
    NEEDS = ZONE + CELL_WORDS

cdef struct Cells:
    Word words[CELL_WORDS]

cdef struct Windows:
    Word words[WINDOW_WORDS]

cdef struct Line:
    # What is left of one. It starts with a space, unless it is empty.
    const char* next
    const char* end


cdef inline bint takes_word(Line* line, const char* word, Py_ssize_t length) noexcept nogil:
    """Pass over this word, if it is the next."""
    cdef Py_ssize_t left = line.end - line.next
    if left <= length or line.next[0] != c" " or memcmp(line.next + 1, word, length) != 0:
        return False
    if left > length + 1 and line.next[length + 1] != c" ":
        return False
    line.next += length + 1
    return True


cdef inline Py_ssize_t read_digits(Line* line, Py_ssize_t skipped) noexcept nogil:
    """The number that ends a word, after `skipped` characters, or else 0."""
    cdef const char* digit = line.next + skipped
    cdef Py_ssize_t number = 0, digits = 0
    while digit < line.end and digit[0] != c" ":
        if not c"0" <= digit[0] <= c"9" or digits == MAX_DIGITS:
            return 0
        number, digits, digit = 10 * number + digit[0] - c"0", digits + 1, digit + 1
    line.next = digit
    return number


cdef inline Py_ssize_t read_number(Line* line) noexcept nogil:
    return read_digits(line, 1) if line.next < line.end else 0


cdef inline bint ends_group(const Line* line) noexcept nogil:
    return line.end - line.next < 2 or line.next[1] == c"|"


cdef inline bint meet(const Word* cells, const Word* others) noexcept nogil:
    cdef Word shared = 0
    cdef Py_ssize_t i
    for i in range(CELL_WORDS):
        shared |= cells[i] & others[i]
    return shared != 0


cdef inline void add_all(Word* words, const Word* others, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        words[i] |= others[i]


cdef inline void add_member(Word* words, Py_ssize_t member) noexcept nogil:
    words[member >> 6] |= <Word>1 << (member & 63)


cdef inline bint add_new(Cells* cells, int cell) noexcept nogil:
    """False if it is there already."""
    cdef bint is_new = not cells.words[cell >> 6] >> (cell & 63) & 1
    add_member(cells.words, cell)
    return is_new


cdef inline int take_member(Word* words, Py_ssize_t count) noexcept nogil:
    """Remove and return the lowest, or -1."""
    cdef Py_ssize_t i
    cdef int member
    for i in range(count):
        if words[i]:
            member = 64 * i + lowest_bit(words[i])
            words[i] &= words[i] - 1
            return member
    return -1


cdef inline int count_members(const Cells* cells) noexcept nogil:
    cdef int i, total = 0
    for i in range(CELL_WORDS):
        total += count_bits(cells.words[i])
    return total


@cython.final
cdef class Steps:
    """`windows` has each one's cells as the bits of an integer, in the plain checker's order."""

    cdef int rows, cols, k
    cdef Py_ssize_t windows, words  # How many windows there are, and the words in a set of them.
    cdef Py_ssize_t size            # The words in a lemma.
    cdef Py_ssize_t count, room, most
    cdef Word* lemmas
    cdef Windows every
    cdef Windows through[MAX_CELLS]
    cdef short cell_images[FLIPS][MAX_CELLS]
    cdef short window_images[FLIPS][MAX_WINDOWS]

    def __cinit__(self, int rows, int cols, int k, list windows not None, Py_ssize_t most_lemmas):
        if not 1 <= min(rows, cols, k) <= max(rows, cols, k) <= MAX_SIDE:
            raise ValueError("there is no such board")
        beyond = 1 << <object>(rows * cols)
        if len(windows) > MAX_WINDOWS or not 0 < min(windows) <= max(windows) < beyond:
            raise ValueError("these are not the board's windows")
        self.rows, self.cols, self.k, self.most = rows, cols, k, most_lemmas
        self.windows, self.words = len(windows), (len(windows) + 63) // 64
        self.size = NEEDS + (k + 1) * self.words
        numbers = {each: number for number, each in enumerate(windows)}
        for cell in range(rows * cols):
            row, col = divmod(cell, cols)
            self.cell_images[0][cell] = (rows - 1 - row) * cols + col
            self.cell_images[1][cell] = row * cols + cols - 1 - col
            self.cell_images[2][cell] = col * cols + row if rows == cols else cell
        for number, window in enumerate(windows):
            add_member(self.every.words, number)
            cells = []
            while window:
                cells.append(window.bit_length() - 1)
                window ^= 1 << cells[len(cells) - 1]
            for cell in cells:
                add_member(self.through[cell].words, number)
            for flip in range(FLIPS):
                image = sum([1 << <object>self.cell_images[flip][cell] for cell in cells])
                self.window_images[flip][number] = numbers[image]

    def __dealloc__(self):
        free(self.lemmas)

    @cython.critical_section
    def take(self, bytes text not None, Py_ssize_t longest_line):
        """Take whole lines from the start of a text. Return their number, and their length."""
        cdef const char* start = text
        cdef const char* end = start + len(text)
        cdef const char* position = start
        cdef Py_ssize_t lines = 0
        cdef Line line
        while True:
            line = Line(position, <const char*>memchr(position, c"\n", end - position))
            if line.end == NULL or line.end - position >= longest_line or not self.take_step(line):
                return lines, position - start
            lines, position = lines + 1, line.end + 1

    @cython.critical_section
    def plain_lemmas(self):
        """Return the fields of each lemma, as the plain checker has them."""
        cdef Py_ssize_t index, n, window, field = self.k + 2
        cdef const Word* lemma
        cdef Word[WINDOW_WORDS * (MAX_SIDE + 2)] tallies
        found = []
        for index in range(self.count):
            lemma = self.lemmas + index * self.size
            memset(tallies, 0, self.words * field * sizeof(Word))
            for n in range(self.k + 1):
                for window in range(self.windows):
                    if lemma[NEEDS + n * self.words + (window >> 6)] >> (window & 63) & 1:
                        add_member(tallies, window * field + n)
            found.append((
                bool(lemma[<int>WINS]), bool(lemma[<int>HERO_TO_MOVE]),
                as_integer(lemma + <int>STONES, CELL_WORDS),
                as_integer(lemma + <int>ZONE, CELL_WORDS), as_integer(tallies, self.words * field),
            ))
        return found

    cdef bint make_room(self, Py_ssize_t count) noexcept:
        cdef void* larger
        if count > self.room:
            larger = realloc(self.lemmas, (count + count // 2) * self.size * sizeof(Word))
            if larger == NULL:
                return False
            self.lemmas, self.room = <Word*>larger, count + count // 2
        return True

    cdef bint take_step(self, Line line) noexcept:
        """False leaves the lemmas as they were."""
        cdef const char* rule = line.next
        line.next = <const char*>memchr(rule, c" ", line.end - rule)
        line.next = line.end if line.next == NULL else line.next
        cdef Py_ssize_t length = line.next - rule
        if is_word(rule, length, "keep"):
            return self.keep(&line)
        if self.count >= self.most or not self.make_room(self.count + 1):
            return False
        cdef Word* lemma = self.lemmas + self.count * self.size
        cdef bint is_derived = False
        if is_word(rule, length, "pairs"):
            is_derived = self.pairs(&line, lemma)
        elif is_word(rule, length, "move"):
            is_derived = self.move(&line, lemma)
        elif is_word(rule, length, "replies"):
            is_derived = self.replies(&line, lemma)
        elif is_word(rule, length, "line"):
            is_derived = self.filled_line(&line, lemma)
        elif is_word(rule, length, "widen"):
            is_derived = self.widen_step(&line, lemma)
        elif is_word(rule, length, "join"):
            is_derived = self.join(&line, lemma)
        elif is_word(rule, length, "mirror"):
            is_derived = self.mirror(&line, lemma)
        is_derived = is_derived and line.next == line.end
        self.count += is_derived
        return is_derived

    # Reading. Each of these gives NULL, -1 or False for a bad word.

    cdef const Word* read_lemma(self, Line* line) noexcept:
        cdef Py_ssize_t back = read_number(line)
        return self.lemmas + (self.count - back) * self.size if 1 <= back <= self.count else NULL

    cdef bint copy_lemma(self, Line* line, Word* lemma) noexcept:
        cdef const Word* earlier = self.read_lemma(line)
        if earlier != NULL:
            memcpy(lemma, earlier, self.size * sizeof(Word))
        return earlier != NULL

    cdef inline int read_cell(self, Line* line) noexcept:
        if line.end - line.next < 3 or line.next[2] == c"0":
            return -1
        cdef Py_ssize_t col = line.next[1] - c"a", row = read_digits(line, 2) - 1
        return row * self.cols + col if 0 <= row < self.rows and 0 <= col < self.cols else -1

    cdef bint read_cells(self, Line* line, Cells* cells) noexcept:
        """Up to the end of the line, or the next bar."""
        cdef int cell
        memset(cells, 0, sizeof(Cells))
        while not ends_group(line):
            if (cell := self.read_cell(line)) < 0:
                return False
            add_member(cells.words, cell)
        return True

    # Sets of windows, and what each window needs.

    cdef void find_meeting(self, Cells cells, Windows* windows) noexcept:
        cdef int cell
        memset(windows.words, 0, self.words * sizeof(Word))
        while (cell := take_member(cells.words, CELL_WORDS)) >= 0:
            add_all(windows.words, self.through[cell].words, self.words)

    cdef inline void keep_needs(self, Word* lemma, const Word* windows, Word flip) noexcept:
        """The others need no gaps. With a `flip` of all ones, those are the given windows."""
        cdef Py_ssize_t n, i
        for n in range(self.k + 1):
            for i in range(self.words):
                lemma[NEEDS + n * self.words + i] &= windows[i] ^ flip

    cdef inline void set_needs(self, Word* lemma, const Word* windows, int gaps) noexcept:
        cdef Py_ssize_t n, i
        for n in range(self.k + 1):
            for i in range(self.words):
                lemma[NEEDS + n * self.words + i] = windows[i] if n < gaps else 0

    cdef inline void add_one_more(
        self, Word* lemma, const Word* answer, const Word* windows
    ) noexcept:
        """needs |= one_more(the answer's needs, windows). The two lemmas may be the same."""
        cdef Py_ssize_t n, i, place
        for n in range(self.k, -1, -1):
            for i in range(self.words):
                place = NEEDS + n * self.words + i
                lemma[place] |= answer[place]
                if n:
                    lemma[place] |= answer[place - self.words] & windows[i]

    cdef void widen(self, Word* lemma, const Cells* cells) noexcept:
        cdef Word[MAX_NEEDS + WINDOW_WORDS] lacking
        cdef Cells zone
        cdef const Word* through
        cdef Py_ssize_t n, i, words = self.words
        cdef int cell
        add_all(lemma + <int>ZONE, cells.words, CELL_WORDS)
        memcpy(&zone, lemma + <int>ZONE, sizeof(Cells))
        memcpy(lacking, lemma + <int>NEEDS, (self.k + 1) * words * sizeof(Word))
        memset(lacking + (self.k + 1) * words, 0, words * sizeof(Word))
        while (cell := take_member(zone.words, CELL_WORDS)) >= 0:
            through = self.through[cell].words
            for i in range(words):
                if through[i] & lacking[i]:
                    for n in range(self.k + 1):
                        lacking[n * words + i] &= lacking[(n + 1) * words + i] | ~through[i]
        self.keep_needs(lemma, lacking, 0)

    # The rules of proof. Each writes a lemma, or returns False.

    cdef bint filled_line(self, Line* line, Word* lemma) noexcept:
        cdef Cells cells
        cdef Windows holding = self.every
        cdef Py_ssize_t i
        cdef Word any_window = 0
        cdef int cell
        if not self.read_cells(line, &cells) or count_members(&cells) != self.k:
            return False
        memset(lemma, 0, NEEDS * sizeof(Word))
        memcpy(lemma + <int>STONES, &cells, sizeof(Cells))
        while (cell := take_member(cells.words, CELL_WORDS)) >= 0:
            for i in range(self.words):
                holding.words[i] &= self.through[cell].words[i]
        for i in range(self.words):
            any_window |= holding.words[i]
        lemma[<int>WINS] = True
        self.set_needs(lemma, self.every.words, 1)
        return any_window != 0

    cdef bint read_pairs(self, Line* line, Cells* cells, int anchor, Word* unpaired) noexcept:
        """Up to the next bar. `cells` gets theirs, which must all be new to it.

        A window leaves `unpaired` if it includes a pair, and the anchor, if that is not -1.
        """
        cdef const Windows* passing = &self.every if anchor < 0 else &self.through[anchor]
        cdef Py_ssize_t i
        cdef int one, other
        while not ends_group(line):
            if (one := self.read_cell(line)) < 0 or (other := self.read_cell(line)) < 0:
                return False
            if not add_new(cells, one) or not add_new(cells, other):
                return False
            for i in range(self.words):
                unpaired[i] &= ~(
                    self.through[one].words[i] & self.through[other].words[i] & passing.words[i]
                )
        return True

    cdef bint read_hub(self, Line* line, Cells* zone, Word* unpaired) noexcept:
        cdef Cells spokes[2]
        cdef int anchors[2]
        cdef int anchor
        cdef Py_ssize_t i
        memset(spokes, 0, sizeof(spokes))
        for i in range(2):
            if not takes_word(line, "|", 1) or (anchor := self.read_cell(line)) < 0:
                return False
            anchors[i] = anchor
            if not add_new(zone, anchor) or not self.read_pairs(line, &spokes[i], anchor, unpaired):
                return False
        add_all(spokes[0].words, spokes[1].words, CELL_WORDS)
        if meet(zone.words, spokes[0].words):
            return False
        add_all(zone.words, spokes[0].words, CELL_WORDS)
        for i in range(self.words):
            unpaired[i] &= ~(self.through[anchors[0]].words[i] & self.through[anchors[1]].words[i])
        return True

    cdef bint pairs(self, Line* line, Word* lemma) noexcept:
        cdef Word[WINDOW_WORDS] unpaired
        cdef Cells* zone = <Cells*>(lemma + <int>ZONE)
        memset(lemma, 0, NEEDS * sizeof(Word))
        memcpy(unpaired, self.every.words, self.words * sizeof(Word))
        if not self.read_pairs(line, zone, -1, unpaired):
            return False
        while line.next < line.end:
            if not self.read_hub(line, zone, unpaired):
                return False
        self.set_needs(lemma, unpaired, self.k + 1)
        return True

    cdef bint move(self, Line* line, Word* lemma) noexcept:
        cdef Cells cells
        cdef Windows guarded
        cdef Py_ssize_t i
        if not self.copy_lemma(line, lemma) or not self.read_cells(line, &cells):
            return False
        if lemma[<int>HERO_TO_MOVE] or count_members(&cells) > 1:
            return False
        lemma[<int>HERO_TO_MOVE] = True
        for i in range(CELL_WORDS):
            lemma[STONES + i] &= ~cells.words[i]
            lemma[ZONE + i] |= cells.words[i]
        self.find_meeting(cells, &guarded)
        self.keep_needs(lemma, guarded.words, ~(<Word>0))
        return True

    cdef bint widen_step(self, Line* line, Word* lemma) noexcept:
        cdef Cells cells
        if not self.copy_lemma(line, lemma) or not self.read_cells(line, &cells):
            return False
        self.widen(lemma, &cells)
        return True

    cdef bint replies(self, Line* line, Word* lemma) noexcept:
        cdef Cells cells, listed
        cdef Windows meeting
        cdef const Word* answer
        cdef Py_ssize_t i
        if not self.copy_lemma(line, lemma) or not lemma[<int>HERO_TO_MOVE]:
            return False
        cdef Line answers = line[0]  # They are read twice.
        memset(&listed, 0, sizeof(Cells))
        while takes_word(line, "|", 1):
            if self.read_lemma(line) == NULL or not self.read_cells(line, &cells):
                return False
            add_all(listed.words, cells.words, CELL_WORDS)
        for i in range(CELL_WORDS):
            if lemma[ZONE + i] & ~listed.words[i]:
                return False
        self.widen(lemma, &listed)
        self.add_one_more(lemma, lemma, self.every.words)
        while takes_word(&answers, "|", 1):
            answer = self.read_lemma(&answers)
            self.read_cells(&answers, &cells)
            if not answer[<int>HERO_TO_MOVE] or meet(cells.words, answer + <int>ZONE):
                return False
            lemma[<int>WINS] &= answer[<int>WINS]
            add_all(lemma + <int>STONES, answer + <int>STONES, 2 * CELL_WORDS)  # And the zone.
            self.find_meeting(cells, &meeting)
            self.add_one_more(lemma, answer, meeting.words)
        lemma[<int>HERO_TO_MOVE] = False
        return True

    cdef bint join(self, Line* line, Word* lemma) noexcept:
        cdef Word[WINDOW_WORDS] unstopped
        cdef const Word* other
        cdef Py_ssize_t i
        if not self.copy_lemma(line, lemma) or (other := self.read_lemma(line)) == NULL:
            return False
        if other[<int>HERO_TO_MOVE] or meet(lemma + <int>ZONE, other + <int>ZONE):
            return False
        lemma[<int>WINS] = False
        add_all(lemma + <int>STONES, other + <int>STONES, 2 * CELL_WORDS)  # And the zone.
        for i in range(self.words):
            unstopped[i] = lemma[NEEDS + i] & other[NEEDS + i]
        self.set_needs(lemma, unstopped, self.k + 1)
        return True

    cdef bint mirror(self, Line* line, Word* lemma) noexcept:
        cdef int _, flip, n
        if not self.copy_lemma(line, lemma):
            return False
        for _ in range(FLIPS):
            if takes_word(line, "rows", 4):
                flip = 0
            elif takes_word(line, "columns", 7):
                flip = 1
            elif self.rows == self.cols and takes_word(line, "diagonal", 8):
                flip = 2
            else:
                break
            map_members(lemma + <int>STONES, CELL_WORDS, self.cell_images[flip])
            map_members(lemma + <int>ZONE, CELL_WORDS, self.cell_images[flip])
            for n in range(self.k + 1):
                map_members(&lemma[NEEDS + n * self.words], self.words, self.window_images[flip])
        return True

    cdef bint keep(self, Line* line) noexcept:
        """The kept lemmas are gathered beyond the last, and then moved down."""
        cdef Py_ssize_t kept = 0, dropped = read_number(line)
        if not 1 <= dropped <= self.count:
            return False
        while line.next < line.end:
            kept += 1
            if self.count - dropped + kept > self.most or not self.make_room(self.count + kept):
                return False
            if not self.copy_lemma(line, self.lemmas + (self.count + kept - 1) * self.size):
                return False
        memmove(
            self.lemmas + (self.count - dropped) * self.size, self.lemmas + self.count * self.size,
            kept * self.size * sizeof(Word),
        )
        self.count += kept - dropped
        return True


cdef inline bint is_word(const char* text, Py_ssize_t length, const char* word) noexcept nogil:
    return length == <Py_ssize_t>strlen(word) and memcmp(text, word, length) == 0


cdef void map_members(Word* words, Py_ssize_t count, const short* images) noexcept nogil:
    cdef Word[WINDOW_WORDS] before
    cdef Py_ssize_t i
    memcpy(before, words, count * sizeof(Word))
    memset(words, 0, count * sizeof(Word))
    for i in range(count):
        while before[i]:
            add_member(words, images[64 * i + lowest_bit(before[i])])
            before[i] &= before[i] - 1


cdef as_integer(const Word* words, Py_ssize_t count):
    cdef unsigned char[8 * WINDOW_WORDS * (MAX_SIDE + 2)] digits
    cdef Py_ssize_t i
    for i in range(8 * count):
        digits[i] = words[i >> 3] >> 8 * (i & 7) & 255
    return int.from_bytes(digits[: 8 * count], "little")
