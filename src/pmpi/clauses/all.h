/* The helpers behind the clauses of wrappers.def. The generator says when each one runs. */
#include "pmpi/clauses/access.h"
#include "pmpi/clauses/collectives.h"
#include "pmpi/clauses/completion.h"
#include "pmpi/clauses/error_handlers.h"
#include "pmpi/clauses/messages.h"
#include "pmpi/clauses/objects.h"
#include "pmpi/clauses/posting.h"
