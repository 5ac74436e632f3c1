function luciola_serve()
  % Carry out Luciola's requests, one after another, until it closes the pipe.
  % octave.py describes the messages.
  mlock();
  crash_dumps_octave_core(false);
  sighup_dumps_octave_core(false);
  sigterm_dumps_octave_core(false);
  warning('off', 'Octave:function-name-clash');  % as in MATLAB, the file's name counts
  warning('off', 'Octave:shadowed-function');
  warning('off', 'octave:get_input:invalid_utf8');  % comments in Latin-1 or GBK
  warning('off', 'Octave:possible-matlab-short-circuit');
  about = ['Octave ', version()];
  statistics = pkg('list', 'statistics');
  if ~isempty(statistics)
    pkg('load', 'statistics');
    about = [about, ' with statistics ', statistics{1}.version];
  end
  answer('D', {'0', about});

  home = pwd();
  usual_path = path();
  while true
    request = fread(stdin, [1, str2double(read_or_quit(17))], '*char');
    start = cputime();
    try
      carry_out(request);
      answer('D', {num2str(cputime() - start, 9), ''});
    catch failure
      places = arrayfun(@(at) {at.file, num2str(at.line)}, failure.stack, 'UniformOutput', false);
      answer('F', [{num2str(cputime() - start, 9), failure.message}, places{:}]);
    end
    fclose('all');
    if ~strcmp(pwd(), home)
      cd(home);
    end
    if ~strcmp(path(), usual_path)
      path(usual_path);
    end
  end
end

function carry_out(request)
  eval(request);
end

function text = read_or_quit(count)
  text = fread(stdin, [1, count], '*char');
  if numel(text) < count
    quit(0, 'force');
  end
end

function answer(kind, fields)
  hexadecimal = cellfun(@(text) sprintf('%02x', double(text)), fields, 'UniformOutput', false);
  fwrite(stdout, ["\002luciola", kind, strjoin(hexadecimal, ','), "\n"]);
  fflush(stdout);
end
