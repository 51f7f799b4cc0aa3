# Runs one command, and stays the ancestor of all that it starts: as a child subreaper, the keeper adopts the
# orphans that would go to init. Node cannot ask for that, and Perl can, with nothing to build or to be root for.
#
# Descriptor 3 leads to the harness. When it closes, however the harness ended, the whole tree is killed.
# Until something is written to it, the command first gets SIGTERM and $grace_s to end.
use strict;

my ($SYS_PRCTL, $may_detach, $grace_s, @command) = @ARGV;
my ($PR_SET_CHILD_SUBREAPER, $WNOHANG) = (36, 1);
my $MAX_LOG_BYTES = 256 << 20;

$0 = 'keeper';
open(my $harness, '+<&=', 3) or die "The keeper has no line to the harness: $!\n";
syscall(0 + $SYS_PRCTL, $PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0 or die "This kernel has no subreapers: $!\n";

my $ending = 0;
$SIG{$_} = sub { $ending = 1 } for qw(TERM INT HUP);
# These only need to interrupt a call.
$SIG{$_} = sub { } for qw(CHLD PIPE);

my $starter = fork() // die "Cannot start $command[0]: $!\n";
if ($starter == 0) {
    close $harness;
    setpgrp(0, 0);
    # The command's variables come with a prefix, so that none of them acts on Perl.
    %ENV = map { substr($_, 1) => $ENV{$_} } grep { /^_/ } keys %ENV;
    exec { $command[0] } @command;
    print STDERR "Cannot run $command[0]: $!\n";
    exit 127;
}
setpgrp($starter, $starter);
# Held open here, they would hide the command's end of them.
close STDIN;
close STDOUT;
syswrite $harness, "started\n";

# The starter's wait status. After a starter that detached, that of the last process to end.
my $status;
my $detached = 0;

sub note_end {
    my ($pid) = @_;
    $status = $? if $detached;
    return if $pid != $starter;
    ($status, $starter) = ($?, 0);
    $detached = $may_detach && $status == 0;
    $ending = 1 unless $detached;
}

# Collects those that have ended, and says whether any are left.
sub reap {
    my $pid;
    note_end($pid) while ($pid = waitpid(-1, $WNOHANG)) > 0;
    return $pid == 0;
}

# Only children and their groups are signalled: their ids cannot pass to a stranger until they are reaped here.
sub kill_children {
    my $killed = 0;
    opendir(my $proc, '/proc') or return 0;
    for my $pid (grep { /^\d+$/ } readdir $proc) {
        open(my $file, '<', "/proc/$pid/stat") or next;
        my ($parent, $group) = join('', <$file>) =~ /^.*\) \S (\d+) (\d+)/s or next;
        next if $parent != $$;
        kill 'KILL', -$group if $group > 1 && $group != getpgrp();
        $killed += kill 'KILL', $pid;
    }
    return $killed;
}

while (reap() && !$ending) {
    vec(my $readable = '', fileno $harness, 1) = 1;
    if (select($readable, undef, undef, 1) > 0) {
        sysread($harness, my $said, 64) or last;
        $grace_s = 0;
    }
    # The harness trims the log long before this, unless it is suspended.
    truncate STDERR, 0 if -s STDERR > $MAX_LOG_BYTES;
}
if ($grace_s && $starter) {
    kill 'TERM', -$starter;
    my $deadline = time + $grace_s;
    select(undef, undef, undef, 0.02) while reap() && time < $deadline;
}
# Each round's deaths hand the next generation to the keeper.
while (reap() && kill_children()) {
    my $pid = wait;
    note_end($pid) if $pid > 0;
}
syswrite $harness, "ended $status\n" if defined $status;
