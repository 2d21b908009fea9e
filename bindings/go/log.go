package occonfig

/*
#include <occonfig/reader.h>

void occonfigGoLog(occonfig_log_level, char *, uintptr_t);

static inline void forward_message(occonfig_log_level level, const char *message, void *id)
{
    occonfigGoLog(level, (char *)message, (uintptr_t)id);
}

static inline void set_log(occonfig_reader *reader, occonfig_log_level level, uintptr_t id)
{
    occonfig_reader_set_log(reader, level, forward_message, (void *)id);
}
*/
import "C"

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
)

// C knows a logger by a number. Zero is slog's default.
var (
	loggers      sync.Map
	lastLoggerID atomic.Uintptr
)

// loggerLease keeps a logger's number valid while any handle that may log to it is reachable. It
// holds a pointer so that it has a block of its own, which a cleanup needs.
type loggerLease struct{ *slog.Logger }

// logTo has a new reader log all to logger, or with nil only warnings to slog's default.
func (r *Reader) logTo(logger *slog.Logger) *Reader {
	level, id := C.occonfig_log_level(C.OCCONFIG_LOG_WARNING), uintptr(0)
	if logger != nil {
		level, id = C.OCCONFIG_LOG_DEBUG, lastLoggerID.Add(1)
		loggers.Store(id, logger)
		r.handle.lease = &loggerLease{logger}
		runtime.AddCleanup(r.handle.lease, func(id uintptr) { loggers.Delete(id) }, id)
	}
	r.handle.ifOpen(func(reader *C.occonfig_reader) { C.set_log(reader, level, C.uintptr_t(id)) })
	return r
}

// WithLogger makes a reader on the same connections that logs to logger: the server's warnings at
// Warn, retries and a watch's recovery at Info, and each request at Debug. Other readers log only
// the warnings, to slog's default. The handler may not use the reader.
func (r *Reader) WithLogger(logger *slog.Logger) (_ *Reader, err error) {
	c := begin()
	defer c.end(&err)
	return (&Reader{c.openReader(func(derived **C.occonfig_reader) C.occonfig_code {
		return C.occonfig_reader_derive(derived, orZero(r).handle.use(c), 0, c.error)
	})}).logTo(logger), nil
}

//export occonfigGoLog
func occonfigGoLog(level C.occonfig_log_level, message *C.char, id C.uintptr_t) {
	logger, slogLevel := slog.Default(), slog.LevelDebug
	if found, ok := loggers.Load(uintptr(id)); ok {
		logger = found.(*slog.Logger)
	}
	switch level {
	case C.OCCONFIG_LOG_WARNING:
		slogLevel = slog.LevelWarn
	case C.OCCONFIG_LOG_INFO:
		slogLevel = slog.LevelInfo
	}
	defer func() { _ = recover() }() // a handler's panic must not unwind C's frames
	logger.Log(context.Background(), slogLevel, C.GoString(message))
}
