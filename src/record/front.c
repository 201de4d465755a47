#include "record/front.h"

const Front *front;
