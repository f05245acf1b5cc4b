/* The VM's instructions as one process has them. */
#ifndef TICKPROF_VM_INSTRUCTION_SET_H
#define TICKPROF_VM_INSTRUCTION_SET_H

#include "os/image.h"

enum {
  VM_MAX_INSTRUCTIONS = 255,
  VM_MAX_OPERANDS = 4,
  VM_MAX_INTERPRETER_PARTS = 4,
  VM_MAX_INSTRUCTION_NAME = 24,
  VM_MAX_CALL_ARITY = 8
};

typedef enum {
  VM_OTHER,
  VM_NECK,    /* ends the head */
  VM_CALL,    /* calls the procedure that is its last operand */
  VM_INLINE,  /* ends a goal that is compiled in place */
  VM_CALL_N,  /* call/N; its operand is N - 1 */
  VM_LEAVE,   /* exits, or makes a last call whose goal ends later */
  VM_FORK,    /* opens two branches; its last operand is the number of words in the first */
  VM_FAIL,    /* ends the branch in which a negated goal has succeeded */
  VM_JUMP,    /* ends a branch; its operand is the number of words to skip */
  VM_SELECT,  /* chooses a clause */
  VM_FOREIGN, /* calls a C function */
  VM_BREAK,   /* a break-point, which hides the real instruction */
} vm_role;

/* How an instruction gives its frame to another predicate. */
typedef enum {
  VM_KEEPS,
  VM_DEPARTS,         /* a last call, which raises the level and then sets the predicate */
  VM_DEPARTS_QUICKLY, /* the same, in the other order */
  VM_WRAPS,           /* to a wrapper, at the same level; its operand refers to that clause */
} vm_transfer;

/* What an instruction has to do with the goal of a meta-call. */
typedef enum {
  VM_NO_USE,
  VM_PUSHES_OTHER, /* those from here to VM_CLOSES build the arguments of a call */
  VM_PUSHES_ATOM,
  VM_PUSHES_SLOT,
  VM_PUSHES_SLOT_0,
  VM_PUSHES_SLOT_1,
  VM_PUSHES_SLOT_2,
  VM_OPENS,      /* a compound */
  VM_OPENS_LAST, /* one that is the last argument of another */
  VM_CLOSES,
  VM_CALLS_GOAL,    /* call/N */
  VM_CALLS_SLOT_0,  /* catch/3 and reset/3 */
  VM_CALLS_GUARDED, /* the goal that has a cleanup */
  VM_SETS_TO_TERM,  /* a new variable, to the term that follows */
  VM_SETS_TO_CONSTANT,
  VM_CLEARS_SLOTS, /* as many as its second operand says */
  VM_SETS_CONTEXT,
  VM_QUALIFIES, /* an argument of a meta-predicate */
  VM_DECLARES,  /* may come before that */
  VM_NOT_YET_CALLED,
  VM_UNWRAPS, /* the code of a wrapper's closure */
} vm_use;

/* What an instruction of a head demands of its argument. */
typedef enum {
  VM_NO_MATCH,
  VM_SKIPS_ONE,     /* nothing, or nothing that is compared */
  VM_SKIPS_SEVERAL, /* as many as its operand says */
  VM_MATCHES_ATOM,
  VM_MATCHES_INTEGER,
  VM_MATCHES_NIL,
  VM_MATCHES_FLOAT,
  VM_MATCHES_STRING,
  VM_MATCHES_COMPOUND, /* a list's cell, if it has no operand */
  VM_MATCHES_LAST_COMPOUND,
  VM_ENDS_COMPOUND,
} vm_match;

typedef struct {
  uint64_t opcode;
  char name[VM_MAX_INSTRUCTION_NAME];
  uint32_t number; /* from 1 */
  vm_role role;
  vm_transfer transfer;
  os_address goal; /* for VM_INLINE, the definition of the goal's predicate */
  vm_use use;
  vm_match match;
  uint8_t operands;
  uint8_t first_uses; /* a bit for each operand that is a slot which it first sets */
  bool sized; /* its last operand is a header word, followed by as many words as that says */
} vm_instruction;

/* What an opcode is in this build of Prolog. */
typedef enum {
  VM_LABELS,    /* an address in the main loop */
  VM_FUNCTIONS, /* the address of a function: VMI_FUNCTIONS=ON */
  VM_NUMBERS,   /* a small number, as an operand may be: clang */
} vm_opcodes;

typedef struct {
  vm_opcodes opcodes;
  vm_instruction all[VM_MAX_INSTRUCTIONS]; /* sorted by opcode */
  size_t count;
  image_span interpreter[VM_MAX_INTERPRETER_PARTS];   /* the main loop's machine code */
  os_address call_definitions[VM_MAX_CALL_ARITY + 1]; /* of call/N, by N */
} vm_instruction_set;

#endif
