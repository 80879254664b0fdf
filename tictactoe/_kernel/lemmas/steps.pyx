"""Keeps the steps of a proof, and writes those that matter as lines of a certificate."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcmp, memcpy, memset

from ..base.hashing cimport mix
from ..base.platform cimport release_pages, reserve_pages
from ..game.geometry cimport MAX_SIDE

cdef enum:
    MAX_STEPS = 1 << 20  # The checker keeps twice as many lemmas, and so has room for any log.
    TOKENS_PER_STEP = 12  # On average, at most.
    FIRST_INDEX_SLOTS = 1024
    WORD_BYTES = 10       # The longest word, with a space.

# From BAR on.
cdef const char* SPELLINGS[11]
SPELLINGS[:] = [
    b"|", b"rows", b"columns", b"diagonal",
    b"line", b"pairs", b"move", b"widen", b"replies", b"join", b"mirror",
]


cdef Step* slot_for(Log* log, const Token* tokens, int length) noexcept nogil:
    """The place in the index that has this step, or else the free one where it belongs."""
    cdef uint64_t place = length
    cdef Step step
    cdef int i
    for i in range(length):
        place = (place + tokens[i]) * 0x9E3779B97F4A7C15ULL
    place = mix(place)
    while True:
        step = log.index[place & log.index_mask]
        if step == NO_STEP or (
            log.ends[step] - log.ends[step - 1] == <uint32_t>length
            and memcmp(log.tokens + log.ends[step - 1], tokens, length * sizeof(Token)) == 0
        ):
            return &log.index[place & log.index_mask]
        place += 1


cdef void grow_index(Log* log) noexcept nogil:
    cdef Step step
    cdef uint32_t start
    memset(log.index, 0, (log.index_mask + 1) * sizeof(Step))
    log.index_mask = 2 * log.index_mask + 1
    for step in range(1, log.count + 1):
        start = log.ends[step - 1]
        slot_for(log, log.tokens + start, log.ends[step] - start)[0] = step


cdef Step add_step(Log* log, const Token* tokens, int length) noexcept nogil:
    cdef Step* slot = slot_for(log, tokens, length)
    cdef uint32_t start = log.ends[log.count]
    if slot[0] != NO_STEP:
        return slot[0]
    if log.is_full or log.count + 1 == log.max_steps or start + length > log.max_tokens:
        log.is_full = True
        return NO_STEP
    memcpy(log.tokens + start, tokens, length * sizeof(Token))
    log.count += 1
    log.ends[log.count], slot[0] = start + length, log.count
    if 2 * log.count > log.index_mask:
        grow_index(log)
    return log.count


cdef Step add_line(Log* log, Cell first, int stride, int k) noexcept nogil:
    cdef Token tokens[MAX_SIDE + 1]
    cdef int i
    tokens[0] = LINE_RULE
    for i in range(k):
        tokens[1 + i] = first + i * stride
    return add_step(log, tokens, 1 + k)


cdef Step add_mirror(Log* log, Step step, int symmetry) noexcept nogil:
    """The image in which each cell has become its `source_cell`."""
    cdef Token[5] tokens = [MIRROR_RULE, STEP_TOKEN + step, 0, 0, 0]
    cdef int length = 2
    tokens[length] = FLIP_DIAGONAL
    length += symmetry >= 4
    tokens[length] = FLIP_ROWS
    length += symmetry in (1, 3, 5, 7)
    tokens[length] = FLIP_COLUMNS
    length += symmetry in (1, 2, 4, 7)
    return add_step(log, tokens, length)


cdef int number_needed(const Log* log, Step* numbers) noexcept nogil:
    """Number the marked steps, and all that they rest on, from 1. Returns how many there are."""
    cdef Step step, count = 0
    cdef uint32_t i
    for step in range(log.count, 0, -1):
        if numbers[step]:
            for i in range(log.ends[step - 1], log.ends[step]):
                if log.tokens[i] >= STEP_TOKEN:
                    numbers[log.tokens[i] - STEP_TOKEN] = 1
    for step in range(1, log.count + 1):
        if numbers[step]:
            count += 1
            numbers[step] = count
    return count


cdef char* spell_number(char* text, uint32_t number) noexcept nogil:
    if number >= 10:
        text = spell_number(text, number // 10)
    text[0] = <char>(<uint32_t>c"0" + number % 10)
    return text + 1


cdef char* spell(
    const Log* log, Step step, const Step* numbers, int cols, char* text
) noexcept nogil:
    """Write the step's line at `text`, and return its end."""
    cdef Token token
    cdef uint32_t i
    for i in range(log.ends[step - 1], log.ends[step]):
        token = log.tokens[i]
        if token >= STEP_TOKEN:
            text = spell_number(text, numbers[step] - numbers[token - STEP_TOKEN])
        elif token >= BAR:
            text += snprintf(text, WORD_BYTES, "%s", SPELLINGS[token - BAR])
        else:
            text[0] = <char>(<uint32_t>c"a" + token % cols)
            text = spell_number(text + 1, token // cols + 1)
        text[0] = c" "
        text += 1
    (text - 1)[0] = c"\n"
    return text


@cython.final
cdef class StepLog:
    """A log of at most about `size` bytes, which are touched only as needed."""

    def __cinit__(self, int64_t size):
        cdef Log* log = &self.log
        cdef int64_t step_bytes = (TOKENS_PER_STEP + 5) * sizeof(uint32_t)
        log.max_steps = FIRST_INDEX_SLOTS
        while log.max_steps < MAX_STEPS and 2 * log.max_steps * step_bytes <= size:
            log.max_steps *= 2
        log.max_tokens, log.index_mask = log.max_steps * TOKENS_PER_STEP, FIRST_INDEX_SLOTS - 1
        self.size = log.max_steps * step_bytes
        log.tokens = <Token*>reserve_pages(self.size)
        if log.tokens == NULL:
            raise MemoryError
        log.ends = log.tokens + log.max_tokens
        log.index = log.ends + log.max_steps

    def __dealloc__(self):
        if self.log.tokens != NULL:
            release_pages(self.log.tokens, self.size)

    @property
    def is_full(self):
        """Whether it takes no more steps. A lemma that needed one has step 0."""
        return self.log.is_full

    @property
    def share_used(self):
        cdef const Log* log = &self.log
        return max(log.count / <double>log.max_steps, log.ends[log.count] / <double>log.max_tokens)

    def write(self, steps, int cols):
        """Lines that leave the checker with just the lemmas of these steps, in this order."""
        cdef const Log* log = &self.log
        cdef list wanted = [<int64_t>each for each in steps]  # Plain numbers, which cannot change.
        if not wanted or not all(1 <= step <= log.count for step in wanted):
            raise ValueError("the log does not have these steps")
        if not 1 <= cols <= MAX_SIDE:
            raise ValueError(f"no board has {cols} columns")
        cdef Step* numbers = <Step*>calloc(log.count + 1, sizeof(Step))
        cdef char* text = <char*>malloc(<size_t>log.ends[log.count] * WORD_BYTES)
        cdef char* end = text
        cdef Step step, count
        try:
            if numbers == NULL or text == NULL:
                raise MemoryError
            for step in wanted:
                numbers[step] = 1
            count = number_needed(log, numbers)
            for step in range(1, log.count + 1):
                if numbers[step]:
                    end = spell(log, step, numbers, cols, end)
            kept = " ".join([str(count + 1 - numbers[<Step>each]) for each in wanted])
            return PyBytes_FromStringAndSize(text, end - text) + f"keep {count} {kept}\n".encode()
        finally:
            free(numbers)
            free(text)
